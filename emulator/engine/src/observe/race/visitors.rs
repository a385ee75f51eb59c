//! Finds a block that can end while another of its cluster still uses its shared memory.

use std::collections::BTreeMap;

use report::Finding;
use report::settings::Check;

use super::order::{Epoch, Order};
use super::record::Record;
use crate::observe::{Event, Findings};
use crate::program::{Action, Site};
use crate::state::{Buffer, Grid, WarpId};

/// Other blocks' use of one block's shared memory: the latest by each instruction, block and thread.
#[derive(Default)]
pub struct Visitors(BTreeMap<(Site, u64, usize), Visit>);

struct Visit {
    epoch: Epoch,
    deed: &'static str,
    is_copy: bool,
    buffer: Buffer,
    offset: usize,
}

impl Visitors {
    pub fn add(&mut self, event: &Event, order: &Order) {
        let (touch, run) = (event.touch, event.runs[0]);
        let mut epoch = Record::new(event, run, order.now).first();
        let deed = match touch.action {
            // Those who wait for an arrival learn of all up to the fence just before it.
            _ if touch.has_phases => {
                epoch.time = epoch.time.saturating_sub(1);
                "arrives at an mbarrier here"
            }
            // The block may wait for a flag or a count, and needs no fence for that.
            _ if touch.scope.is_some() => return,
            Action::Post => "starts a copy here",
            Action::Load => "reads here",
            _ => "writes here",
        };
        let (is_copy, buffer) = (touch.action == Action::Post, event.target.buffer());
        let visit = Visit { epoch, deed, is_copy, buffer, offset: run.offset };
        // A copy also counts its bytes at an mbarrier, which adds nothing.
        let known = self.0.get(&(event.site, event.warp.block, epoch.thread));
        if is_copy || !known.is_some_and(|it| it.is_copy) {
            self.0.insert((event.site, event.warp.block, epoch.thread), visit);
        }
    }

    /// The cluster has met, and even threads that had exited count. Only copies outlast that.
    pub fn keep_copies(&mut self) {
        self.0.retain(|_, visit| visit.is_copy);
    }

    /// The block of the warp `first` has ended.
    pub fn judge(self, grid: &Grid, order: &Order, first: WarpId, findings: &mut Findings) {
        for ((site, block, thread), visit) in self.0 {
            if order.anyone_follows(first, visit.epoch) {
                continue;
            }
            findings.add(Check::Race, [site; 2], Some(visit.buffer), || {
                let label = format!("{} {}", grid.launch.name_thread(block, thread), visit.deed);
                let (byte, host) = (
                    visit.buffer.name_byte(grid, visit.offset),
                    grid.launch.name_block(first.block),
                );
                Finding::new(Check::Race, "a block can end while another uses its shared memory")
                    .label(grid.place(site), label)
                    .note(format!(
                        "that is at {byte} in {host}, which does not wait for it before it ends"
                    ))
                    .help(match visit.is_copy {
                        true => "have every block that gets a copy wait at its own mbarrier for it",
                        false => "end the kernel with `cluster.sync()`",
                    })
            });
        }
    }
}
