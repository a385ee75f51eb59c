//! Finds reads of memory that nothing wrote.
//!
//! Compilers merge loads, copy a structure's padding along with its fields, and load what a condition
//! then rejects. So whether a read counts at once depends on the [`LoadUse`] of each element. The bits of
//! one that does not are followed, to see whether they come to matter.

use std::ops::Range;

use super::{Event, Findings, Run, Target};
use crate::layout::SHARED_START;
use crate::memory::Bitmap;
use crate::program::{Action, LoadUse, Touch, WORD};
use crate::state::{Grid, Origin, Read, Severity, Taint, Undefined, WarpId};

/// For each resident block, each shared variable. Global buffers keep their own bitmaps.
#[derive(Default)]
pub struct Init(Vec<Vec<Variable>>);

struct Variable {
    written: Bitmap,
    /// An unset variable that has been copied here. Its gaps are then followed as that was.
    holds: Option<Origin>,
}

impl Init {
    pub fn start_block(&mut self, grid: &Grid, first: WarpId) {
        if first.slot == self.0.len() {
            let variable = |bytes: &Range<usize>| Variable {
                written: Bitmap::new(bytes.len()).expect("shared memory is small"),
                holds: None,
            };
            self.0.push(grid.shared.iter().map(variable).collect());
        }
        for (variable, bytes) in
            self.0[first.slot].iter_mut().zip(&grid.shared).filter(|(_, bytes)| !bytes.is_empty())
        {
            // What the reserved memory holds is the toolkit's business.
            variable.written.set(0..bytes.len(), bytes.start < SHARED_START);
            variable.holds = None;
        }
    }

    /// Returns whether the whole buffer is written.
    #[inline]
    pub fn access(
        &mut self,
        event: &Event,
        undefined: &mut Undefined,
        findings: &mut Findings,
    ) -> bool {
        let (written, holds) = match event.target {
            Target::Global(buffer) => match &buffer.written {
                Some(written) => (written, None),
                None => return true,
            },
            Target::Shared { rank, variable } => {
                let Variable { written, holds } = &mut self.0[event.slot(rank)][variable];
                if undefined.blanks_origin.is_some() {
                    *holds = undefined.blanks_origin;
                }
                (&*written, holds.as_ref())
            }
        };
        if !written.is_full() || undefined.blanks_origin.is_some() {
            check(event, written, holds.copied(), undefined, findings);
            // A global buffer's frontier moves only as a worker meets it, lest they contend for it.
            if event.touch.action.writes() && matches!(event.target, Target::Shared { .. }) {
                written.advance();
            }
        }
        written.is_full()
    }
}

fn check(
    event: &Event,
    written: &Bitmap,
    holds: Option<Origin>,
    undefined: &mut Undefined,
    findings: &mut Findings,
) {
    let (action, size) = (event.touch.action, event.touch.size);
    // Only one host thread ever runs a cluster.
    let is_shared = matches!(event.target, Target::Shared { .. });
    for &run in event.runs {
        if action.reads() && !written.covers(run.bytes(size)) {
            judge(event, run, written, holds, undefined, findings);
        }
        match action {
            Action::Load | Action::Claim => {}
            _ if !undefined.blanks.is_empty() => mark_all_but(undefined, run, size, written),
            _ if is_shared => written.mark_alone(run.bytes(size)),
            _ if written.covers(run.bytes(size)) => {}
            _ => written.set(run.bytes(size), true),
        }
    }
}

/// Padding that is copied to unwritten memory leaves it so, and an unset variable makes it so.
#[cold]
fn mark_all_but(undefined: &Undefined, run: Run, size: usize, written: &Bitmap) {
    for lane in run.lanes() {
        let start = run.offset_of(lane, size);
        for at in 0..size {
            let is_blank = undefined.blanks.contains(&(lane, at));
            if !is_blank || undefined.blanks_origin.is_some() {
                written.set(start + at..start + at + 1, !is_blank);
            }
        }
    }
}

/// Looks at a read of which some bytes are unwritten.
#[cold]
fn judge(
    event: &Event,
    run: Run,
    written: &Bitmap,
    holds: Option<Origin>,
    undefined: &mut Undefined,
    findings: &mut Findings,
) {
    let Touch { action, size, is_speculative, .. } = *event.touch;
    let (site, buffer) = (event.site, event.target.buffer());
    let is_written =
        |at: usize| at < event.buffer_size() && written.first(at..at + 1, true).is_some();
    for lane in run.lanes() {
        for gap in gaps(event.touch, run.offset_of(lane, size), is_written) {
            let offset = gap.offset;
            let read = Read { site, lane: lane as u8, action, size: size as u8, buffer, offset };
            if gap.counts && !is_speculative && (holds.is_none() || action != Action::Load) {
                return read.report(event.grid, event.warp, findings);
            }
            gap.follow(lane, holds.unwrap_or(Origin::Unwritten(read)), undefined);
        }
    }
}

/// A thread's own variables are often copied before all their parts are set. So a read of them
/// never counts at once.
#[inline]
pub fn access_local(
    touch: &Touch,
    [lane, start]: [usize; 2],
    written: &mut Vec<bool>,
    undefined: &mut Undefined,
) {
    let bytes = start..start + touch.size;
    if touch.action.writes() {
        written.resize(written.len().max(bytes.end), false);
        written[bytes].fill(true);
    } else if written.get(bytes).is_none_or(|marks| marks.contains(&false)) {
        let origin = Origin::Unset { read: Some(touch.site), is_in_memory: true };
        let gaps = gaps(touch, start, |at| written.get(at) == Some(&true));
        gaps.for_each(|gap| gap.follow(lane, origin, undefined));
    }
}

/// An element of a read that has unwritten bytes.
struct Gap {
    element: usize,
    load_use: LoadUse,
    /// Where the first of those bytes is, and the bits of them all.
    offset: usize,
    bits: u64,
    /// Whether they are more than padding can explain.
    counts: bool,
}

impl Gap {
    fn follow(self, lane: usize, origin: Origin, undefined: &mut Undefined) {
        if self.load_use != LoadUse::Forwarded && self.bits != 0 {
            let severity = if self.counts { Severity::Copied } else { Severity::Padding };
            let taint = Taint { bits: self.bits, origin, severity };
            undefined.loaded.push((self.element, lane, taint));
        }
    }
}

/// The gaps in one lane's read at `start`.
fn gaps(
    touch: &Touch,
    start: usize,
    is_written: impl Fn(usize) -> bool,
) -> impl Iterator<Item = Gap> {
    let Touch { size, elements, load_uses, .. } = *touch;
    let len = size / usize::from(elements);
    load_uses.into_iter().take(elements.into()).enumerate().filter_map(
        move |(element, load_use)| {
            let is_blank = |mut bytes: Range<usize>| !bytes.any(&is_written);
            let bytes = start + element * len..start + (element + 1) * len;
            let offset = bytes.clone().find(|&at| !is_written(at))?;
            let counts = match load_use {
                LoadUse::Dropped => return None,
                LoadUse::Merged => false,
                LoadUse::Forwarded | LoadUse::Copied => is_blank(start..start + size),
                LoadUse::CopiedInPieces => {
                    is_blank(start / WORD * WORD..(start + size).next_multiple_of(WORD))
                }
                LoadUse::Used => is_blank(bytes.clone()),
            };
            let masks = bytes.take(WORD).map(|at| if is_written(at) { 0 } else { 0xFF });
            let bits = masks.rev().fold(0, |bits, mask| bits << 8 | mask);
            Some(Gap { element, load_use, offset, bits, counts })
        },
    )
}
