//! `cp.async.bulk` and `cp.reduce.async.bulk`: one thread moves a whole range of bytes.
//!
//! The bytes come as late as they may, so a kernel that forgets to wait fails here every time. A load
//! lands when a thread sees that its phase is complete, and a store is made when its thread waits.

use crate::isa::{AtomicOp, Scope};
use crate::kernel::Fault;
use crate::layout::SharedAddress;
use crate::program::{Action, Agent, Arrival, BulkCopy, Site, Touch};
use crate::ptx::{Space, Type};
use crate::registers::{FULL, Mask, lanes};
use crate::run::{Context, SharedMemory};
use crate::semantics;
use crate::state::{BulkLoad, BulkStore, BulkStores, Flow, Route};
use crate::tensor_map::PIECE;

/// No shared memory has so many pieces, so a copy that has more faults before it gets to them.
pub const MAX_PIECES: usize = 1 << 14;
/// Beyond this many, copies land unasked: a loop that never waits must not fill the host.
const MAX_PENDING: usize = 1024;

impl Route {
    pub(super) fn new(
        site: Site,
        lane: usize,
        [from, to]: [Space; 2],
        reduction: Option<(AtomicOp, Type)>,
    ) -> Self {
        let touch = |agent, space, action| Touch {
            agent,
            owner: Some(lane as u8),
            elements: 4,
            ..Touch::plain(site, Some(space), PIECE, action)
        };
        let (reader, action) = match to {
            Space::Global => (Agent::AsyncReadStart, Action::Store),
            _ => (Agent::AsyncProxy, Action::Post),
        };
        let write = match reduction {
            Some(_) => {
                Touch { scope: Some(Scope::Device), ..touch(Agent::AsyncProxy, to, Action::Update) }
            }
            None => touch(Agent::AsyncProxy, to, action),
        };
        Self { read: touch(reader, from, Action::Load), write, reduction }
    }
}

impl Context<'_> {
    pub(super) fn copy_in_bulk(&mut self, site: Site, copy: &BulkCopy, lane: usize) -> Flow {
        let route = Route::new(site, lane, [copy.from.1, copy.to.1], copy.reduction);
        let bytes = self.warp.registers.get(copy.size, lane) as u32 as usize;
        // An H100 drops the odd bytes without a word.
        if !bytes.is_multiple_of(PIECE) {
            let title = "a bulk copy of an invalid size";
            let note = format!("{bytes} bytes are no multiple of {PIECE}");
            let cure = "pad both buffers to a multiple of 16 bytes, or let threads copy the rest";
            return Err(self.refuse_copy(site, lane, Fault::MisalignedAddress, title, &note, cure));
        }
        let [from, to] = [copy.from, copy.to].map(|(address, space)| {
            let start = self.addresses(address, Some(space))[lane];
            let offsets = (0..bytes as u64).step_by(PIECE).take(MAX_PIECES);
            Vec::from_iter(offsets.map(|offset| start.wrapping_add(offset)))
        });
        self.count_bulk_copy(&route, bytes);
        let Some(arrival) = copy.arrival else {
            return self.start_bulk_store(route, from, to);
        };
        let pieces = self.read_in_bulk(&route.read, &from)?;
        self.post(&route, arrival, &to, &pieces, bytes)
    }

    pub(super) fn count_bulk_copy(&mut self, route: &Route, bytes: usize) {
        let site = self.warp.own_site(self.grid.program, 1 << route.lane(), route.read.site);
        self.core.observer.count_bulk_copy(site, [route.read, route.write], bytes as u64);
        self.core.charge_pieces(bytes / PIECE);
    }

    /// The bits at each of `addresses`, which are those of pieces or of smaller parts.
    pub fn read_in_bulk(&mut self, touch: &Touch, addresses: &[u64]) -> Flow<Vec<u128>> {
        let mut pieces = vec![0; addresses.len()];
        self.access_all(touch, addresses, &mut |first, cells| {
            lanes(cells.lanes).for_each(|lane| pieces[first + lane] = cells.load_all(lane));
        })?;
        Ok(pieces)
    }

    /// Returns the pieces that were there before.
    fn write_in_bulk(&mut self, route: &Route, to: &[u64], pieces: &[u128]) -> Flow<Vec<u128>> {
        let reduction = route.reduction.map(|(it, ty)| (semantics::update(it, ty), ty.bytes()));
        let mut before = vec![0; to.len()];
        self.access_all(&route.write, to, &mut |first, cells| {
            for lane in lanes(cells.lanes) {
                before[first + lane] = cells.load_all(lane);
                let len = reduction.map_or(8, |(_, len)| len);
                for index in 0..PIECE / len {
                    let new = (pieces[first + lane] >> (8 * len * index)) as u64;
                    let new = new & u64::MAX >> (64 - 8 * len);
                    match reduction {
                        None => _ = cells.store(lane, index, len, new),
                        Some((update, _)) => {
                            cells.update(lane, index, len, &|old| {
                                update(old, new, 0, cells.is_global)
                            });
                        }
                    }
                }
            }
        })?;
        Ok(before)
    }

    /// Sends `pieces` to shared memory in each block that gets them, and tells its mbarrier.
    pub(super) fn post(
        &mut self,
        route: &Route,
        Arrival { mbarrier, ranks }: Arrival,
        to: &[u64],
        pieces: &[u128],
        bytes: usize,
    ) -> Flow {
        let (lane, own_rank) = (route.lane(), self.warp.id.rank);
        let mbarrier = self.addresses(mbarrier, Some(Space::Shared))[lane];
        let ranks = ranks.map(|ranks| self.warp.registers.get(ranks, lane) as u16);
        let decode = |address: u64| SharedAddress::decode(address as u32);
        for rank in lanes(ranks.unwrap_or(1).into()) {
            let there = |address: u64| match ranks {
                Some(_) => SharedAddress { rank: Some(rank), ..decode(address) }.encode().into(),
                None => address,
            };
            let (to, mbarrier) = (Vec::from_iter(to.iter().copied().map(there)), there(mbarrier));
            let before = self.write_in_bulk(route, &to, pieces)?;
            let parity = self.complete_bytes(route.read.site, lane, mbarrier, bytes as u64)?;

            // The observers have seen the write. It is now taken back until somebody waits for it.
            let [home, tile_home] =
                [mbarrier, *to.first().unwrap_or(&0)].map(|it| decode(it).rank.unwrap_or(own_rank));
            if route.reduction.is_none() && home == tile_home {
                let memory = &mut self.shared[home];
                let numbers = to.iter().map(|&address| decode(address).offset / PIECE);
                numbers.clone().zip(before).for_each(|(number, old)| memory.words[number] = old);
                let pieces = numbers.zip(pieces.iter().copied()).collect();
                memory.loads.push(BulkLoad { mbarrier: decode(mbarrier).offset, parity, pieces });
                memory.land(memory.loads.len().saturating_sub(MAX_PENDING), |_| true);
            }
        }
        Ok(())
    }

    /// A thread has found the mbarrier at `address` in a new phase, which is of this `parity`.
    pub(super) fn land_bulk_loads(&mut self, address: u64, parity: u64) {
        let SharedAddress { rank, offset, .. } = SharedAddress::decode(address as u32);
        let Some(memory) = self.shared.get_mut(rank.unwrap_or(self.warp.id.rank)) else { return };
        let is_ours = |load: &BulkLoad| load.mbarrier == offset;
        if let Some(last) = memory.loads.iter().rposition(|it| is_ours(it) && it.parity != parity) {
            memory.land(last + 1, is_ours);
        }
    }

    /// The checks hear of its read now and again at the wait, since it may come at any time between.
    pub(super) fn start_bulk_store(&mut self, route: Route, from: Vec<u64>, to: Vec<u64>) -> Flow {
        self.access_all(&route.read, &from, &mut |_, _| {})?;
        let BulkStores { pending, groups } = &mut self.warp.bulk_stores;
        pending.push(BulkStore { group: groups.open(route.lane()), route, from, to });
        if pending.len() > MAX_PENDING { self.finish_bulk_stores(FULL, None) } else { Ok(()) }
    }

    /// Makes the stores of `some` lanes: all, or those in committed groups but for the `spared` newest.
    pub fn finish_bulk_stores(&mut self, some: Mask, spared: Option<u32>) -> Flow {
        let BulkStores { pending, groups } = &mut self.warp.bulk_stores;
        let is_due = |it: &mut BulkStore| {
            some >> it.route.lane() & 1 == 1 && groups.is_due(it.route.lane(), it.group, spared)
        };
        for BulkStore { route, from, to, .. } in Vec::from_iter(pending.extract_if(.., is_due)) {
            let pieces =
                self.read_in_bulk(&Touch { agent: Agent::AsyncReadEnd, ..route.read }, &from)?;
            self.write_in_bulk(&route, &to, &pieces)?;
        }
        Ok(())
    }
}

impl SharedMemory {
    /// Lands those of the `count` oldest loads that are `due`.
    fn land(&mut self, count: usize, due: impl Fn(&BulkLoad) -> bool) {
        for load in self.loads.extract_if(..count, |load| due(load)) {
            load.pieces.into_iter().for_each(|(number, bits)| self.words[number] = bits);
        }
    }
}
