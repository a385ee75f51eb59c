//! One warp's access to memory: checks every lane's address, then lends out the bytes.

use super::schedule::Schedule;
use super::window::Region;
use super::{Cells, Context, Window};
use crate::layout::{FRAME, FRAME_VARIABLES, LOCAL_REGION, split_local};
use crate::observe::{Event, Run};
use crate::program::{Action, Address, Agent, Site, Touch};
use crate::ptx::Space;
use crate::registers::{FULL, LANES, Mask, Register, each_lane, first_lane, lanes, mask_where};
use crate::state::{Flow, Warp};

/// Moves the data of some lanes, and returns those that changed memory.
pub type Mover<'a> = &'a mut dyn FnMut(&mut Warp, &Cells) -> Mask;

impl Context<'_> {
    /// Each lane's value of `address`. Those in shared memory have 32 bits.
    pub fn addresses(&self, address: Address, space: Option<Space>) -> [u64; LANES] {
        let is_short = space == Some(Space::Shared) || matches!(address.base, Register::Narrow(_));
        let bits = if is_short { u32::MAX.into() } else { u64::MAX };
        let bases = self.warp.registers.get_all(address.base);
        each_lane(|lane| bases[lane].wrapping_add(address.offset) & bits)
    }

    /// Calls `transfer` for the lanes of `mask`, one buffer at a time.
    pub fn access(
        &mut self,
        touch: &Touch,
        mask: Mask,
        addresses: &[u64; LANES],
        transfer: Mover,
    ) -> Flow {
        let (size, mut left) = (touch.size as u64, mask);
        if addresses.iter().fold(0, |bits, address| bits | address) & (size - 1) != 0
            && let Some(lane) = lanes(mask).find(|&lane| addresses[lane] & (size - 1) != 0)
        {
            return Err(self.misaligned(touch, lane, addresses[lane]));
        }
        let mut repeats = [false; 2];
        while left != 0 {
            let (lane, address) = (first_lane(left), addresses[first_lane(left)]);
            if touch.space_at(address) == Space::Local {
                left &= !self.access_local(touch, left, addresses, transfer)?;
                continue;
            }
            let window = self.window(touch, address).filter(|window| window.holds(address, size));
            let window = window.ok_or_else(|| self.stray(touch, lane, address))?;
            let inside = left & lanes_inside(&window, addresses, size);
            let is_global = matches!(window.region, Region::Global(_));
            let shift = window.host.wrapping_sub(window.start);
            let cells = Cells { lanes: inside, is_global, addresses, shift, size: touch.size };
            let changed = match &mut self.core.schedule {
                Some(Schedule { scratch, .. }) if is_global => {
                    let hosts = scratch.locate(&window, addresses, inside, touch.action.writes());
                    transfer(self.warp, &Cells { addresses: &hosts, shift: 0, ..cells })
                }
                _ => transfer(self.warp, &cells),
            };
            self.core.schedule.iter_mut().for_each(|it| it.changes += u64::from(changed != 0));
            if self.is_observed(touch, window.region) {
                let (runs, count) = match touch.agent {
                    Agent::Thread => Run::split(inside, addresses, window.start, size),
                    _ => Run::pieces(touch, inside, addresses, window.start),
                };
                self.observe(
                    touch,
                    window.region,
                    &runs[..count],
                    changed,
                    std::mem::replace(&mut repeats[usize::from(is_global)], true),
                );
            }
            left &= !inside;
        }
        Ok(())
    }

    /// Like [`Self::access`], for any number of `addresses`, 32 at a time. Each time, `transfer` is
    /// told the index of the address that lane 0 has.
    pub fn access_all(
        &mut self,
        touch: &Touch,
        addresses: &[u64],
        transfer: &mut dyn FnMut(usize, &Cells),
    ) -> Flow {
        for (first, mask, row) in requests(addresses) {
            self.access(touch, mask, &row, &mut |_, cells| {
                transfer(first, cells);
                if touch.action.writes() { FULL } else { 0 }
            })?;
        }
        Ok(())
    }

    /// Serves the lanes of `mask` whose address is local, and returns them.
    fn access_local(
        &mut self,
        touch: &Touch,
        mask: Mask,
        addresses: &[u64; LANES],
        transfer: Mover,
    ) -> Flow<Mask> {
        let (mut local, mut hosts) = (0, [0; LANES]);
        for lane in lanes(mask).filter(|&lane| touch.space_at(addresses[lane]) == Space::Local) {
            let (address, number) = split_local(addresses[lane]);
            let tagged = self.grid.program.local_arrays.get(&number).copied();
            let array = touch.array.or(tagged);
            let offset = (address % LOCAL_REGION) as usize;
            let is_inside = (number == 0 || tagged.is_some())
                && array.is_none_or(|[start, end]| {
                    offset >= start as usize && offset + touch.size <= end as usize
                });
            let Warp { stacks, undefined, .. } = self.warp;
            let region = stacks.get_mut(lane).and_then(|stack| stack.region(address));
            let Some(region) = region.filter(|it| is_inside && offset + touch.size <= it.len())
            else {
                return Err(self.stray(&Touch { array, ..*touch }, lane, addresses[lane]));
            };
            hosts[lane] = region.as_mut_slice()[offset..].as_mut_ptr() as u64;
            if (address - offset as u64) % FRAME == FRAME_VARIABLES {
                self.core.observer.access_local(
                    touch,
                    [lane, offset],
                    &mut region.written,
                    undefined,
                );
            }
            local |= 1 << lane;
        }
        transfer(
            self.warp,
            &Cells {
                lanes: local,
                is_global: false,
                addresses: &hosts,
                shift: 0,
                size: touch.size,
            },
        );
        Ok(local)
    }

    /// Whether the observer has to hear of an access to `region`.
    #[inline(always)]
    pub fn is_observed(&self, touch: &Touch, region: Region) -> bool {
        self.core.observer.watches_memory
            && !(self.core.windows.unobserved.contains(region) && touch.is_plain_read())
    }

    /// Tells the observer of an access. It `repeats` if the instruction has already reached
    /// another buffer of the same state space.
    #[inline]
    pub fn observe(
        &mut self,
        touch: &Touch,
        region: Region,
        runs: &[Run],
        changed: Mask,
        repeats: bool,
    ) {
        let Some(target) = self.core.windows.target(region) else { return };
        let (grid, warp) = (self.grid, self.warp.id);
        let site = self.warp.own_site(grid.program, runs[0].mask(), touch.site);
        let event = Event { grid, warp, site, touch, target, runs, changed, repeats };
        self.core.observer.record(|it| it.access(&event, |rank| &self.shared[rank].words));
        let ignores_reads = self.core.observer.access(&event, self.warp);
        self.core.windows.unobserved.set(region, ignores_reads);
    }

    /// Reads `size` bytes at a generic address for one lane.
    pub fn peek(&mut self, site: Site, lane: usize, address: u64, size: usize) -> Flow<u64> {
        let mut value = 0;
        self.follow_print(site, lane, address, size);
        self.access(
            &Touch::plain(site, None, size, Action::Load),
            1 << lane,
            &[address; LANES],
            &mut |_, cells| {
                value = cells.load(lane, 0, size);
                0
            },
        )?;
        Ok(value)
    }
}

/// Cuts `addresses` into a warp's requests. Each has the index of its first address, its lanes, and
/// their addresses.
pub fn requests(addresses: &[u64]) -> impl Iterator<Item = (usize, Mask, [u64; LANES])> {
    addresses.chunks(LANES).enumerate().map(|(number, some)| {
        let mut row = [0; LANES];
        row[..some.len()].copy_from_slice(some);
        (number * LANES, FULL >> (LANES - some.len()), row)
    })
}

/// The lanes whose `size` bytes lie in `window`, which is at least that long.
fn lanes_inside(window: &Window, addresses: &[u64; LANES], size: u64) -> Mask {
    let offsets = each_lane(|lane| addresses[lane].wrapping_sub(window.start));
    let last = window.len - size;
    // A borrow from either subtraction shows in the top bit. This form needs no 64-bit comparison.
    let all_inside =
        offsets.iter().fold(0, |bits, &offset| bits | offset | last.wrapping_sub(offset)) >> 63
            == 0;
    if all_inside { FULL } else { mask_where(|lane| offsets[lane] <= last) }
}
