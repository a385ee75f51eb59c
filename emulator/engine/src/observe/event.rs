//! An access to memory, as observers see it.

use std::ops::Range;
use std::sync::Arc;

use report::count_bytes;

use crate::memory::Allocation;
use crate::program::{Site, Touch};
use crate::registers::{LANES, Mask, first_lane, lanes};
use crate::state::{Buffer, Grid, WarpId};

/// What one instruction of one warp did to one buffer.
pub struct Event<'a> {
    pub grid: &'a Grid<'a>,
    pub warp: WarpId,
    /// The instruction to name: that of `touch`, or the call if it is inside the toolkit.
    pub site: Site,
    pub touch: &'a Touch,
    pub target: Target<'a>,
    pub runs: &'a [Run],
    /// The lanes whose write changed memory.
    pub changed: Mask,
    /// Whether the instruction has already reached another buffer of the same state space.
    pub repeats: bool,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Global(&'a Arc<Allocation>),
    /// A variable of the cluster's block of that rank.
    Shared {
        rank: usize,
        variable: usize,
    },
}

impl Target<'_> {
    pub fn buffer(self) -> Buffer {
        match self {
            Self::Global(buffer) => Buffer::Global(buffer.base),
            Self::Shared { variable, .. } => Buffer::Shared(variable),
        }
    }
}

impl Event<'_> {
    pub fn lanes(&self) -> Mask {
        self.runs.iter().fold(0, |lanes, run| lanes | run.mask())
    }

    /// The slot of the cluster's block of rank `rank`.
    pub fn slot(&self, rank: usize) -> usize {
        self.warp.slot - self.warp.rank + rank
    }

    pub fn buffer_size(&self) -> usize {
        match self.target {
            Target::Global(buffer) => buffer.size,
            Target::Shared { variable, .. } => self.grid.shared[variable].len(),
        }
    }
}

impl Buffer {
    /// "global" or "shared"
    pub fn space(self) -> &'static str {
        if let Self::Global(_) = self { "global" } else { "shared" }
    }

    /// "byte 12 of shared `tile` (1024 bytes)"
    pub fn name_byte(self, grid: &Grid, offset: usize) -> String {
        let name = match self {
            Self::Global(base) => match grid.memory.find(base) {
                Some(buffer) => grid.name_buffer(&buffer),
                None => "a buffer that has been freed since".into(),
            },
            Self::Shared(variable) => {
                let (name, len) =
                    (&grid.program.shared[variable - 1].name, grid.shared[variable].len());
                format!("{name} ({})", count_bytes(len))
            }
        };
        format!("byte {offset} of {name}")
    }
}

/// Neighbouring lanes that use the same element, or consecutive elements. Observers work on runs
/// because a well-written kernel's warps have just one or two.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// Where in the buffer the first lane's element is.
    pub offset: usize,
    lane: u8,
    count: u8,
    pub is_broadcast: bool,
}

impl Run {
    #[inline(always)]
    pub fn new(lane: usize, count: usize, offset: u64, is_broadcast: bool) -> Self {
        Self { offset: offset as usize, lane: lane as u8, count: count as u8, is_broadcast }
    }

    /// Cuts the lanes of `mask` into runs in a buffer at `start`, and says how many there are.
    pub fn split(
        mut mask: Mask,
        addresses: &[u64; LANES],
        start: u64,
        size: u64,
    ) -> ([Self; LANES], usize) {
        let (mut runs, mut len) = ([Self::default(); LANES], 0);
        while mask != 0 {
            let first = first_lane(mask);
            let step =
                addresses.get(first + 1).map_or(0, |next| next.wrapping_sub(addresses[first]));
            let continues = |&lane: &usize| {
                mask >> lane & 1 == 1 && addresses[lane].wrapping_sub(addresses[lane - 1]) == step
            };
            let count = if step == 0 || step == size {
                1 + (first + 1..LANES).take_while(continues).count()
            } else {
                1
            };
            runs[len] = Self::new(
                first,
                count,
                addresses[first].wrapping_sub(start),
                step == 0 && count > 1,
            );
            mask &= !runs[len].mask();
            len += 1;
        }
        (runs, len)
    }

    /// Like [`Self::split`], for a bulk copy or a `wgmma`. They have a run for each piece.
    pub fn pieces(
        touch: &Touch,
        mask: Mask,
        addresses: &[u64; LANES],
        start: u64,
    ) -> ([Self; LANES], usize) {
        let mut runs = [Self::default(); LANES];
        for (run, lane) in runs.iter_mut().zip(lanes(mask)) {
            *run = Self::new(touch.lane_for(lane), 1, addresses[lane].wrapping_sub(start), false);
        }
        (runs, mask.count_ones() as usize)
    }

    pub fn lanes(self) -> Range<usize> {
        self.lane.into()..usize::from(self.lane + self.count)
    }

    pub fn mask(self) -> Mask {
        Mask::MAX >> (LANES - usize::from(self.count)) << self.lane
    }

    /// The bytes that it covers, with elements of `size` bytes.
    #[inline(always)]
    pub fn bytes(self, size: usize) -> Range<usize> {
        self.offset
            ..self.offset + if self.is_broadcast { size } else { size * usize::from(self.count) }
    }

    /// Where each of its elements is, and the lanes that use it.
    pub fn elements(self, size: usize) -> impl Iterator<Item = (usize, Mask)> {
        let users = move |lane: usize| if self.is_broadcast { self.mask() } else { 1 << lane };
        let firsts = self.lanes().take(if self.is_broadcast { 1 } else { LANES });
        firsts.map(move |lane| (self.offset_of(lane, size), users(lane)))
    }

    /// Where the element of `lane` is.
    pub fn offset_of(self, lane: usize, size: usize) -> usize {
        self.offset + if self.is_broadcast { 0 } else { (lane - usize::from(self.lane)) * size }
    }
}
