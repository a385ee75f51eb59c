//! What a program can tune in a context and read back.

use engine::memory::CAPACITY;

use super::device::MAX_SHARED;
use super::{Error, Function, Result};

/// The `CUlimit`s that have rules of their own.
const STACK: u32 = 0;
const PRINTF: u32 = 1;
const HEAP: u32 = 2;
const DEVICE_SYNC_DEPTH: u32 = 3;
const L2_FETCH: u32 = 5;
/// Those that describe a context which is shared with graphics.
const SHARED_MEMORY: u32 = 7;
const IS_FOR_GRAPHICS: u32 = 8;
const GRAPHICS_FALLBACK: u32 = 9;

#[derive(Clone)]
pub struct Preferences {
    pub flags: u32,
    pub cache: u32,
    /// By `CUlimit`: stack, `printf` buffer, `malloc` heap, two limits on launches from the
    /// device, L2 fetch size and persisting L2.
    limits: [usize; 7],
    /// Whether a kernel that can use the heap has been launched, and one that can print.
    has_heap: bool,
    has_printed: bool,
}

impl Preferences {
    pub(super) fn new(flags: u32) -> Self {
        let limits = [1024, 1 << 20, 8 << 20, 2, 2048, 64, 0];
        Self { flags, cache: 0, limits, has_heap: false, has_printed: false }
    }

    /// Whether every blocking copy and memset waits for its end: `CU_CTX_SYNC_MEMOPS`.
    pub(super) fn waits_for_copies(&self) -> bool {
        self.flags & 0x80 != 0
    }

    pub(super) fn printf_bytes(&self) -> usize {
        self.limits[PRINTF as usize]
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.limits[HEAP as usize]
    }

    /// Fixes the sizes of the buffers that a kernel which is being launched can use.
    pub(super) fn note_launch(&mut self, function: &Function) {
        self.has_heap |= function.uses_heap;
        self.has_printed |= function.prints;
    }

    pub fn limit(&self, number: u32) -> Result<usize> {
        match number {
            DEVICE_SYNC_DEPTH | GRAPHICS_FALLBACK => Err(Error::UnsupportedLimit),
            SHARED_MEMORY => Ok(MAX_SHARED),
            IS_FOR_GRAPHICS => Ok(0),
            _ => self
                .limits
                .get(number as usize)
                .copied()
                .ok_or_else(|| Error::no_such("CUlimit", number)),
        }
    }

    /// Rounds and refuses values as an H100 does.
    pub fn set_limit(&mut self, number: u32, value: usize) -> Result<()> {
        let why = "this kind of device or context has no such limit; leave it unset";
        self.limit(number)
            .map_err(|it| if it == Error::UnsupportedLimit { it.because(why) } else { it })?;
        let why = "this limit can only be read; leave it unset";
        Error::NotPermitted.require(number < SHARED_MEMORY, why)?;
        let is_in_use = number == HEAP && self.has_heap || number == PRINTF && self.has_printed;
        let why = "a kernel that uses this buffer has been launched; set its size before that";
        Error::InvalidValue.require(!is_in_use, why)?;
        let at_most =
            |most: usize| Error::InvalidValue.because(format_args!("give at most {most} bytes"));
        self.limits[number as usize] = match number {
            STACK if value > 512 << 10 => return Err(at_most(512 << 10)),
            STACK => value.next_multiple_of(16),
            HEAP => value.clamp(4 << 20, CAPACITY).next_multiple_of(64 << 10),
            L2_FETCH if value > 128 => return Err(at_most(128)),
            _ => value,
        };
        Ok(())
    }
}
