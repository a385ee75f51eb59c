//! Finds reads of memory that nothing wrote.
//!
//! Compilers merge loads, copy a structure's padding along with its fields, and load what a condition
//! then rejects. So whether a read counts depends on the [`Fate`] of each element.

use std::ops::Range;

use super::{Event, Findings, Run, Target, Undefined};
use crate::machine::layout::SHARED_START;
use crate::machine::program::Fate;
use crate::machine::run::{Action, Grid, WarpId};
use crate::memory::Bitmap;
use crate::report::Finding;
use crate::settings::Check;

/// Padding shares an aligned word of this many bytes with a field.
const WORD: usize = 8;

/// For each resident block, each shared variable. Global buffers keep their own bitmaps.
#[derive(Default)]
pub struct Init(Vec<Vec<Variable>>);

struct Variable {
    written: Bitmap,
    /// All bytes before this one are written, which spares most accesses a look at the bitmap.
    frontier: usize,
}

impl Init {
    pub fn start_block(&mut self, grid: &Grid, first: WarpId) {
        if first.slot == self.0.len() {
            self.0.push(
                grid.shared
                    .iter()
                    .map(|bytes| Variable { written: Bitmap::new(bytes.len()), frontier: 0 })
                    .collect(),
            );
        }
        for (variable, bytes) in
            self.0[first.slot].iter_mut().zip(&grid.shared).filter(|(_, bytes)| !bytes.is_empty())
        {
            // What the reserved memory holds is the toolkit's business.
            variable.written.set(0..bytes.len(), bytes.start < SHARED_START);
            variable.frontier = 0;
        }
    }

    #[inline]
    pub fn access(&mut self, event: &Event, undefined: &mut Undefined, findings: &mut Findings) {
        match event.target {
            Target::Global(buffer) => {
                buffer.written.iter().for_each(|written| check(event, written, undefined, findings))
            }
            Target::Shared { rank, variable: index } => {
                let Variable { written, frontier } = &mut self.0[event.slot(rank)][index];
                if event.runs.iter().any(|run| run.bytes(event.touch.size).end > *frontier) {
                    check(event, written, undefined, findings);
                    if event.touch.action.writes() {
                        let len = event.grid.shared[index].len();
                        *frontier = written.first(*frontier..len, false).unwrap_or(len);
                    }
                }
            }
        }
    }
}

fn check(event: &Event, written: &Bitmap, undefined: &mut Undefined, findings: &mut Findings) {
    let (action, size) = (event.touch.action, event.touch.size);
    for &run in event.runs {
        if action.reads() && written.first(run.bytes(size), false).is_some() {
            judge(event, run, written, undefined, findings);
        }
        if action.writes() && action != Action::Claim {
            written.set(run.bytes(size), true);
        }
    }
}

/// Looks at a read of which some bytes are unwritten.
#[cold]
fn judge(
    event: &Event,
    run: Run,
    written: &Bitmap,
    undefined: &mut Undefined,
    findings: &mut Findings,
) {
    let (touch, size) = (event.touch, event.touch.size);
    let is_blank = |bytes: Range<usize>| written.first(bytes, true).is_none();
    let (fates, len) = (&touch.fates[..touch.elements.into()], size / usize::from(touch.elements));
    for (lane, start) in run.lanes().map(|lane| (lane, run.offset_of(lane, size))) {
        for (element, &fate) in fates.iter().enumerate() {
            let offset = start + element * len;
            let counts = match fate {
                Fate::Dropped => false,
                Fate::Copied => is_blank(start..start + size),
                Fate::CopiedInPieces => is_blank(
                    start / WORD * WORD
                        ..(start + size).next_multiple_of(WORD).min(event.buffer_size()),
                ),
                Fate::Offered | Fate::Used => is_blank(offset..offset + len),
            };
            let describe = || describe(event, lane, offset);
            if counts && fate == Fate::Offered {
                undefined.offer(touch.site, element, lane, describe);
            } else if counts {
                if !findings.is_repeat(Check::Init, event) {
                    findings.add(Check::Init, [touch.site; 2], describe);
                }
                return;
            }
        }
    }
}

fn describe(event: &Event, lane: usize, offset: usize) -> Finding {
    let touch = event.touch;
    let cure = match event.target {
        Target::Global(_) => {
            "new device memory holds anything: zero it, or copy data to it, before the launch"
        }
        Target::Shared { .. } => {
            "shared memory holds anything when a block starts: write it, then `__syncthreads()`, then read it"
        }
    };
    Finding::new(Check::Init, format!("{} of uninitialised {} memory", touch.noun(), event.space()))
        .label(
            event.grid.place(touch.site),
            format!("{} {}", event.name_thread(lane), touch.deed()),
        )
        .note(format!("nothing has written {}", event.name_byte(offset)))
        .help(cure)
}
