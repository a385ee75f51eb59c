//! Six kernels in six streams. The third is in the null stream, which splits blocking ones in two.
//!
//! `cargo run -p ch04-streams -- concurrent-kernels`

use std::iter::zip;

use anyhow::Result;
use common::Lab;

use crate::loops::{self, counting, filled};
use crate::stream::Kind::{Blocking, NonBlocking, Null};
use crate::stream::Stream;
use crate::timeline::Timeline;

pub fn run(lab: &mut Lab) -> Result<()> {
    let (loops, n) = loops::set_up(lab)?;

    for kind in [Blocking, NonBlocking] {
        let mut columns = Vec::new();
        for placement in [kind, kind, Null, kind, kind, kind] {
            columns.push((Stream::new(lab, placement)?, filled(lab, n, f32::NAN)?));
        }

        let mut timeline = Timeline::new(lab)?;
        for (i, (stream, column_dev)) in zip(1.., &mut columns) {
            timeline.note(format!("kernel {i}"), stream, |s| loops.count(s, column_dev))?;
        }

        // The downloads are in the null stream, which does not wait for non-blocking ones.
        if kind == NonBlocking && !lab.flag("no-wait") {
            lab.context().synchronize()?;
        }
        for (i, (_, column_dev)) in zip(1.., &columns) {
            let column = lab.stream().clone_dtoh(column_dev)?;
            lab.check_all(format!("column {i}, {kind}"), &column, counting(n));
        }

        timeline.check_steps(lab, if kind == Blocking { &[1, 1, 2, 3, 3, 3] } else { &[1; 6] })?;
        let ran = timeline.draw(lab)?;
        if kind == Blocking {
            let (earlier, third, later) = (&ran[..2], ran[2], &ran[3..]);
            lab.check("kernels 1 and 2 precede 3", earlier.iter().all(|one| one.precedes(third)));
            lab.check("kernel 3 precedes 4 to 6", later.iter().all(|&one| third.precedes(one)));
        }
    }
    Ok(())
}
