//! Finds the buffer or the variable that an address points into.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Context;
use crate::layout::{ARGUMENT_WINDOW, SharedAddress};
use crate::memory::{Allocation, Bitmap};
use crate::observe::Target;
use crate::program::Touch;
use crate::ptx::Space;
use crate::state::Grid;

/// How many instructions have their own memory of the buffer that they used last.
const HINTS: usize = 128;
/// A worker that has met more buffers than this forgets them all.
const MAX_KNOWN: usize = 4096;

/// Consecutive device addresses that stand for valid host memory.
#[derive(Clone, Copy)]
pub struct Window {
    pub start: u64,
    pub len: u64,
    /// The host's address for `start`.
    pub host: u64,
    pub is_writable: bool,
    pub region: Region,
}

#[derive(Clone, Copy)]
#[repr(align(8))]
pub enum Region {
    /// An index into [`Windows::buffers`].
    Global(u32),
    Shared {
        rank: u16,
        variable: u16,
    },
    Arguments,
}

/// Some regions: any of the first 32 global buffers, and of the first 32 variables of the cluster's
/// first block.
#[derive(Clone, Copy, Default)]
pub struct Regions(u64);

impl Regions {
    #[inline(always)]
    fn bit(region: Region) -> u64 {
        match region {
            Region::Global(index @ ..32) => 1 << index,
            Region::Shared { rank: 0, variable: index @ ..32 } => 1 << 32 << index,
            _ => 0,
        }
    }

    #[inline(always)]
    pub fn contains(self, region: Region) -> bool {
        self.0 & Self::bit(region) != 0
    }

    /// Adds `region` if it can hold that, or takes it out.
    #[inline]
    pub fn set(&mut self, region: Region, is_member: bool) {
        self.0 = if is_member { self.0 | Self::bit(region) } else { self.0 & !Self::bit(region) };
    }

    pub fn without_shared(self) -> Self {
        Self(self.0 & u64::from(u32::MAX))
    }
}

impl Window {
    const EMPTY: Self =
        Self { start: 0, len: 0, host: 0, is_writable: false, region: Region::Arguments };

    /// Whether `len` bytes at `address` lie inside.
    #[inline(always)]
    pub fn holds(&self, address: u64, len: u64) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset < self.len && self.len - offset >= len
    }
}

/// The global buffers that a worker has met. Holding them keeps their memory valid.
pub struct Windows {
    buffers: Vec<Arc<Allocation>>,
    known: BTreeMap<u64, Window>,
    hints: [Window; HINTS],
    /// Where the observer need not hear of plain reads.
    pub unobserved: Regions,
}

impl Default for Windows {
    fn default() -> Self {
        let (buffers, known, unobserved) = Default::default();
        Self { buffers, known, hints: [Window::EMPTY; HINTS], unobserved }
    }
}

impl Windows {
    /// What observers call `region`. They take no interest in the arguments.
    #[inline]
    pub(super) fn target(&self, region: Region) -> Option<Target<'_>> {
        match region {
            Region::Global(index) => Some(Target::Global(&self.buffers[index as usize])),
            Region::Shared { rank, variable } => {
                Some(Target::Shared { rank: rank.into(), variable: variable.into() })
            }
            Region::Arguments => None,
        }
    }

    /// The global buffer that `touch` has used last, if it may use `address` there.
    #[inline(always)]
    pub fn last_used(&self, touch: &Touch, address: u64) -> Option<&Window> {
        let window = &self.hints[touch.site as usize % HINTS];
        (window.holds(address, 1) && (window.is_writable || !touch.action.writes()))
            .then_some(window)
    }

    /// Lets go of the buffers if they are many. No window may be in use.
    pub fn trim(&mut self) {
        if self.buffers.len() > MAX_KNOWN {
            *self = Self::default();
        }
    }

    #[cold]
    fn find(&mut self, grid: &Grid, address: u64) -> Option<Window> {
        let nearest = self.known.range(..=address).next_back().map(|(_, window)| *window);
        if let Some(window) = nearest.filter(|window| window.holds(address, 1)) {
            return Some(window);
        }
        let buffer = grid.memory.find(address).filter(|buffer| grid.can_reach(buffer))?;
        if let Some(originals) = &grid.originals {
            originals.keep(grid.memory, &buffer);
        }
        buffer.written.iter().for_each(Bitmap::advance);
        let window = Window {
            start: buffer.base,
            len: buffer.size as u64,
            host: buffer.host() as u64,
            is_writable: buffer.kind.is_writable() && grid.checkpoint.is_none(),
            region: Region::Global(self.buffers.len() as u32),
        };
        self.buffers.push(buffer);
        self.known.insert(window.start, window);
        Some(window)
    }

    /// In a speculative run, a buffer becomes writable once the checkpoint has a copy of it.
    #[cold]
    fn make_writable(&mut self, grid: &Grid, window: Window) -> Option<Window> {
        let Region::Global(index) = window.region else { return None };
        let buffer = Some(&self.buffers[index as usize]).filter(|it| it.kind.is_writable())?;
        grid.checkpoint.as_ref()?.save(grid.memory, buffer)?;
        let window = Window { is_writable: true, ..window };
        self.known.insert(window.start, window);
        self.hints.fill(Window::EMPTY);
        Some(window)
    }
}

impl Grid<'_> {
    pub(super) fn can_reach(&self, buffer: &Allocation) -> bool {
        buffer.is_open_to(self.launch.device, self.launch.peers)
    }
}

impl Context<'_> {
    /// The window of the shared variable that `address` claims to be in.
    #[inline(always)]
    pub fn shared_window(&mut self, address: u64) -> Option<Window> {
        let SharedAddress { rank, variable, offset } = SharedAddress::decode(address as u32);
        let (bytes, rank) = (self.grid.shared.get(variable)?, rank.unwrap_or(self.warp.id.rank));
        let memory = self.shared.get_mut(rank).filter(|memory| !memory.is_retired)?;
        Some(Window {
            start: (address & !(0xFF_FFFF << 32))
                .wrapping_add(bytes.start as u64)
                .wrapping_sub(offset as u64),
            len: (bytes.end - bytes.start) as u64,
            host: memory.words.as_mut_ptr() as u64 + bytes.start as u64,
            is_writable: true,
            region: Region::Shared { rank: rank as u16, variable: variable as u16 },
        })
    }

    /// The window that `address` claims to be in. Local memory has none: it differs by lane.
    #[inline(always)]
    pub fn window(&mut self, touch: &Touch, address: u64) -> Option<Window> {
        let window = match touch.space_at(address) {
            Space::Global | Space::Const => {
                let windows = &mut self.core.windows;
                let hint = touch.site as usize % HINTS;
                if !windows.hints[hint].holds(address, 1) {
                    windows.hints[hint] = windows.find(self.grid, address)?;
                }
                windows.hints[hint]
            }
            Space::Shared => self.shared_window(address)?,
            Space::Param => {
                let arguments = &self.grid.arguments[..];
                Window {
                    start: ARGUMENT_WINDOW,
                    len: size_of_val(arguments) as u64,
                    host: arguments.as_ptr() as u64,
                    ..Window::EMPTY
                }
            }
            Space::Local => return None,
        };
        if window.is_writable || !touch.action.writes() {
            Some(window)
        } else {
            self.core.windows.make_writable(self.grid, window)
        }
    }
}
