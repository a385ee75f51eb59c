//! The accesses of bulk copies and `wgmma`, which go through whole tiles. They are judged a line at a
//! time, and not piece by piece.

use super::judge;
use super::order::{Order, Proof};
use super::record::Record;
use super::shadow::{LINE, Shadow};
use crate::observe::{Event, Findings};
use crate::program::{Action, Agent};

pub fn access(event: &Event, order: &Order, shadow: &mut Shadow, findings: &mut Findings) {
    let touch = event.touch;
    // What one copy has written is ordered before this access as a whole, or not at all.
    let mut cleared = None;
    let mut add = |new: Record| {
        let judge = &mut |old: &Record, line, bytes| {
            let epoch = (old.action == Action::Post && old.is_bulk).then(|| old.first());
            let follows = |it| order.follows(event.warp, touch.lane_for(0), it, Proof::Seen);
            if epoch.is_some_and(|it| epoch == cleared || follows(it)) {
                cleared = epoch;
            } else {
                judge::pair(event, order, [&new, old], line, bytes, findings);
            }
        };
        // A read that lasts until a wait must start after all writes, and end before the next. Those
        // that come in between are the proxy check's to find.
        match touch.agent {
            Agent::AsyncReadStart | Agent::AsyncReadJoin => shadow.compare(new, judge),
            Agent::AsyncReadEnd => shadow.add(new, &mut |_, _, _| {}),
            Agent::Thread | Agent::AsyncProxy => shadow.add(new, judge),
        }
    };

    let mut add_line = |line: usize, mut bytes: u128| {
        while bytes != 0 {
            let start = bytes.trailing_zeros();
            let end = start + (bytes >> start).trailing_ones();
            bytes &= u128::MAX.unbounded_shl(end);
            add(Record::in_bulk(event, line + start as usize..line + end as usize, order.now));
        }
    };

    // Each run is one piece, which is aligned and so lies in one line.
    let piece = u128::MAX >> (LINE - touch.size);
    for runs in event.runs.chunk_by(|a, b| a.offset / LINE == b.offset / LINE) {
        let bytes = runs.iter().fold(0, |bytes, run| bytes | piece << (run.offset % LINE));
        add_line(runs[0].offset / LINE * LINE, bytes);
    }
}
