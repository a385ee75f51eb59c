//! What a warp's lanes have done since they last met others.

use crate::observe::Event;
use crate::program::{BasicBlock, Site};
use crate::registers::{Mask, Predicate};
use crate::run::{Group, Warp};

/// A write is looked for among this many of the latest, before it is noted afresh.
const RECENT: usize = 32;

/// An instruction of the kernel itself, and the lanes that have run it or a call that it made.
pub(super) type Deed = (Site, Mask);

#[derive(Default)]
pub struct Trail {
    pub(super) writes: Vec<Deed>,
    /// The last condition that each lane has tested.
    pub(super) branches: Vec<Deed>,
}

impl Trail {
    pub fn forget(&mut self, lanes: Mask) {
        strike(&mut self.writes, lanes);
        strike(&mut self.branches, lanes);
    }

    pub fn note_branch(&mut self, group: Group, block: &BasicBlock) {
        if group.depth == 0 && block.guard != Predicate::ALWAYS {
            strike(&mut self.branches, group.lanes);
            self.branches.push((block.last_site(), group.lanes));
        }
    }
}

fn strike(deeds: &mut Vec<Deed>, lanes: Mask) {
    deeds.retain_mut(|(_, doers)| {
        *doers &= !lanes;
        *doers != 0
    });
}

pub fn note_write(event: &Event, warp: &mut Warp) {
    let (program, lanes) = (event.grid.program, event.lanes());
    let site = warp.kernel_site(program, lanes, event.touch.site);
    let writes = &mut warp.trail.writes;
    if let Some((_, writers)) = writes.iter_mut().rev().take(RECENT).find(|deed| deed.0 == site) {
        *writers |= lanes;
        return;
    }
    if writes.len() >= 2 * program.places.len() {
        writes.sort_unstable();
        writes.dedup_by(|next, last| {
            last.1 |= if next.0 == last.0 { next.1 } else { 0 };
            next.0 == last.0
        });
    }
    writes.push((site, lanes));
}
