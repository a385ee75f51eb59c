//! Finds reads of memory that nothing wrote.
//!
//! A read counts only if none of its bytes were written, since compilers copy a structure's padding
//! along with its fields.

use super::{Event, Findings, Run, Target};
use crate::machine::layout::SHARED_START;
use crate::machine::run::{Action, Grid, WarpId};
use crate::memory::Bitmap;
use crate::report::Finding;
use crate::settings::Check;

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
    pub fn access(&mut self, event: &Event, findings: &mut Findings) {
        match event.target {
            Target::Global(buffer) => {
                buffer.written.iter().for_each(|written| check(event, written, findings))
            }
            Target::Shared { rank, variable: index } => {
                let Variable { written, frontier } = &mut self.0[event.slot(rank)][index];
                if event.runs.iter().any(|run| run.bytes(event.touch.size).end > *frontier) {
                    check(event, written, findings);
                    if event.touch.action.writes() {
                        let len = event.grid.shared[index].len();
                        *frontier = written.first(*frontier..len, false).unwrap_or(len);
                    }
                }
            }
        }
    }
}

fn check(event: &Event, written: &Bitmap, findings: &mut Findings) {
    let (action, size) = (event.touch.action, event.touch.size);
    for &run in event.runs {
        if action.reads() && written.first(run.bytes(size), false).is_some() {
            report(event, run, written, findings);
        }
        if action.writes() && action != Action::Claim {
            written.set(run.bytes(size), true);
        }
    }
}

#[cold]
fn report(event: &Event, run: Run, written: &Bitmap, findings: &mut Findings) {
    let (touch, size) = (event.touch, event.touch.size);
    let mut elements = run.lanes().map(|lane| (lane, run.offset_of(lane, size)));
    let Some((lane, offset)) =
        elements.find(|&(_, offset)| written.first(offset..offset + size, true).is_none())
    else {
        return;
    };
    findings.add(Check::Init, [touch.site; 2], || {
        let cure = match event.target {
            Target::Global(_) => "new device memory holds anything: zero it, or copy data to it, before the launch",
            Target::Shared { .. } => "shared memory holds anything when a block starts: write it, then `__syncthreads()`, then read it",
        };
        Finding::new(Check::Init, format!("{} of uninitialised {} memory", touch.noun(), event.space()))
            .label(event.grid.place(touch.site), format!("{} {}", event.name_thread(lane), touch.deed()))
            .note(format!("nothing has written {}", event.name_byte(offset)))
            .help(cure)
    });
}
