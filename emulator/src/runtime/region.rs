//! The bytes that a copy or a memset names, and what can be wrong with them.

use super::device::MAX_PITCH;
use super::pageable::Pageable;
use super::{Error, Result, Runtime};
use crate::memory::{Kind, Span, Stray};
use crate::report::Finding;
use crate::settings::Check;

/// Where a process's own memory can lie.
const HOST_ADDRESSES: std::ops::Range<u64> = 1 << 12..1 << 47;

/// The box of bytes to copy or set.
#[derive(Clone, Copy)]
pub struct Extent {
    pub width: usize,
    pub height: usize,
    pub depth: usize,
}

impl Extent {
    pub fn line(width: usize) -> Self {
        Self { width, height: 1, depth: 1 }
    }

    pub(super) fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0 || self.depth == 0
    }

    pub(super) fn rows(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.depth).flat_map(move |z| (0..self.height).map(move |y| (y, z)))
    }
}

/// Where such a box lies.
#[derive(Clone, Copy)]
pub struct Side {
    pub(super) address: u64,
    /// Set if the address may be the program's ordinary memory.
    pub(super) pageable: Option<Pageable>,
    pitch: usize,
    layer_pitch: usize,
}

impl Side {
    /// In memory that the driver knows.
    pub fn device(address: u64) -> Self {
        Self { address, pageable: None, pitch: 0, layer_pitch: 0 }
    }

    /// In any memory.
    ///
    /// # Safety
    /// Unless the driver knows the address, it must be as [`Pageable::new`] requires.
    pub unsafe fn anywhere(address: u64) -> Self {
        // SAFETY: passed on to the caller; known addresses are never used as pageable.
        Self { pageable: Some(unsafe { Pageable::new(address) }), ..Self::device(address) }
    }

    /// With these distances in bytes between rows and between layers.
    pub fn pitched(self, pitch: usize, layer_pitch: usize) -> Self {
        Self { pitch, layer_pitch, ..self }
    }

    pub(super) fn offset(&self, (y, z): (usize, usize)) -> usize {
        y.saturating_mul(self.pitch).saturating_add(z.saturating_mul(self.layer_pitch))
    }

    /// The bytes from the box's first to its last.
    pub(super) fn len(&self, extent: Extent) -> usize {
        self.offset((extent.height - 1, extent.depth - 1)).saturating_add(extent.width)
    }
}

impl Runtime {
    /// Checks one side, and returns its bytes unless they are pageable.
    pub(super) fn locate(
        &self,
        side: &mut Side,
        extent: Extent,
        role: &str,
    ) -> Result<Option<Span>> {
        let refuse = |fault: &str, why: String, help: &str| {
            let finding = Finding::new(Check::Memory, format!("{role} {fault}"));
            self.reporter.finding(&finding.note(why).help(help));
            Err(Error::InvalidValue)
        };
        let Extent { width, height, depth } = extent;
        let (pitch, layer_pitch) = (side.pitch, side.layer_pitch);
        if (height > 1 || depth > 1) && !(width..=MAX_PITCH).contains(&pitch) {
            let why = format!("its rows are {width} bytes long and start {pitch} bytes apart");
            return refuse("has a bad pitch", why, "a pitch is in bytes, and at least the width");
        }
        if depth > 1 && layer_pitch / pitch < height {
            let why =
                format!("its layers of {height} rows start {} rows apart", layer_pitch / pitch);
            return refuse("has a bad height", why, "give the height of the whole array");
        }
        let len = side.len(extent);
        match self.memory.span(side.address, len) {
            Ok(span) => {
                side.pageable = None;
                Ok(Some(span))
            }
            Err(stray) if side.pageable.is_some() && is_ordinary(side.address, len, &stray) => {
                Ok(None)
            }
            Err(stray @ Stray::Outside { .. }) => refuse(
                "is out of bounds",
                stray.to_string(),
                "check the offset and the length, which the driver counts in bytes",
            ),
            Err(stray) => refuse(
                "is not a live buffer",
                stray.to_string(),
                "check the order of the arguments, and free a buffer only after its last use",
            ),
        }
    }
}

/// Whether bytes that no buffer holds can be the program's own.
fn is_ordinary(address: u64, len: usize, stray: &Stray) -> bool {
    let is_drivers = match stray {
        Stray::Outside { buffer, .. } => (buffer.base..buffer.end()).contains(&address),
        Stray::Freed { buffer, .. } => buffer.kind != Kind::Registered,
        Stray::Null { .. } | Stray::Unknown { .. } => false,
    };
    let ends = [address, address.saturating_add(len as u64)];
    !is_drivers && ends.iter().all(|end| HOST_ADDRESSES.contains(end))
}
