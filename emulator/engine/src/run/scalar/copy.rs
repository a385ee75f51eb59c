//! `cp.async`: copies from global to shared memory that land only when the thread waits for them.
//!
//! Holding the bytes back means that a kernel which forgets to wait fails here every time.

use crate::program::{Action, Address, Site, Touch};
use crate::ptx::Space;
use crate::registers::{LANES, Mask, Register, lanes};
use crate::run::{Context, Op};
use crate::state::{Flow, PendingCopy};

/// Beyond this many, a warp's copies land unasked: a loop that never waits must not fill the host.
const MAX_IN_FLIGHT: usize = 1024;

/// Reads the bytes that `limit` allows. The rest of the destination will be zeroed.
pub fn start(site: Site, to: Address, from: Address, size: usize, limit: Register) -> Op {
    let claim = Touch::plain(site, Some(Space::Shared), size, Action::Claim);
    let read = Touch::plain(site, Some(Space::Global), size, Action::Load);
    Box::new(move |cx, mask| {
        let (sources, destinations) =
            (cx.addresses(from, read.space), cx.addresses(to, claim.space));
        let mut bytes = [[0; 16]; LANES];
        for (value, some) in cx.partition(limit, mask) {
            let len = match (limit, value) {
                (Register::Predicate(_), 0) => size,
                (Register::Predicate(_), _) => 0,
                _ => size.min(value as usize),
            };
            // A whole copy must be aligned as a whole.
            let piece = if len == size { size } else { 1 };
            for at in (0..len).step_by(piece) {
                let addresses = sources.map(|address| address.wrapping_add(at as u64));
                cx.access(&Touch { size: piece, ..read }, some, &addresses, &mut |_, cells| {
                    for lane in lanes(cells.lanes) {
                        for index in 0..piece {
                            bytes[lane][at + index] = cells.load(lane, index, 1) as u8;
                        }
                    }
                    0
                })?;
            }
        }
        cx.access(&claim, mask, &destinations, &mut |_, cells| cells.lanes)?;
        let (touch, groups) = (claim, cx.warp.copies.groups);
        cx.warp.copies.pending.push(PendingCopy {
            touch,
            lanes: mask,
            destinations,
            bytes,
            groups,
        });
        if cx.warp.copies.pending.len() > MAX_IN_FLIGHT {
            cx.deliver_copies(cx.warp.threads, None)
        } else {
            Ok(())
        }
    })
}

impl Context<'_> {
    /// Lands the lanes' copies: all, or those in committed groups but for the `spared` newest.
    pub(super) fn deliver_copies(&mut self, mask: Mask, spared: Option<u32>) -> Flow {
        self.core.observer.copies_awaited(self.warp.id, mask);
        self.land_copies(mask, spared, Action::Deliver)
    }

    /// Lands those copies. `action` says whether for their own threads or for an mbarrier.
    pub(super) fn land_copies(&mut self, mask: Mask, spared: Option<u32>, action: Action) -> Flow {
        let mut pending = std::mem::take(&mut self.warp.copies.pending);
        let groups = self.warp.copies.groups;
        for copy in &mut pending {
            let is_due = |&lane: &usize| groups.is_due(lane, copy.groups.open(lane), spared);
            let due = lanes(copy.lanes & mask).filter(is_due).fold(0, |due, lane| due | 1 << lane);
            copy.lanes &= !due;
            self.access(
                &Touch { action, ..copy.touch },
                due,
                &copy.destinations,
                &mut |_, cells| {
                    for lane in lanes(cells.lanes) {
                        let (words, _) = copy.bytes[lane][..copy.touch.size].as_chunks();
                        for (index, &word) in words.iter().enumerate() {
                            cells.store(lane, index, 4, u32::from_le_bytes(word).into());
                        }
                    }
                    cells.lanes
                },
            )?;
        }
        pending.retain(|copy| copy.lanes != 0);
        self.warp.copies.pending = pending;
        Ok(())
    }
}
