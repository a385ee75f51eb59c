//! The bytes that a copy or a memset names, and what can be wrong with them.

use engine::memory::{Kind, REGISTER_FOR_WRITING, Ranges, Span, Stray};
use report::Finding;
use report::settings::Check;

use super::device::MAX_PITCH;
use super::pageable::Pageable;
use super::{Result, Runtime};
use crate::platform::is_mapped;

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

    pub fn is_empty(self) -> bool {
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
    layout: Layout,
}

/// The layout of the array that a box is cut from.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// The box's place in the array, in bytes, rows and layers.
    pub corner: [usize; 3],
    /// The bytes from one row to the next.
    pub pitch: usize,
    /// The rows from one layer to the next.
    pub height: usize,
}

impl Layout {
    /// The distance in bytes to the start of a row.
    pub fn offset(&self, (y, z): (usize, usize)) -> usize {
        z.saturating_mul(self.height).saturating_add(y).saturating_mul(self.pitch)
    }
}

impl Side {
    /// In memory that the driver knows.
    pub fn device(address: u64) -> Self {
        Self { address, pageable: None, layout: Layout::default() }
    }

    /// In any memory.
    ///
    /// # Safety
    /// Unless the driver knows the address, it must be as [`Pageable::new`] requires.
    pub unsafe fn anywhere(address: u64) -> Self {
        // SAFETY: passed on to the caller; known addresses are never used as pageable.
        Self { pageable: Some(unsafe { Pageable::new(address) }), ..Self::device(address) }
    }

    /// As part of an array of this `layout`. The address stays that of the box's own first byte.
    pub fn within(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    pub(super) fn offset(&self, row: (usize, usize)) -> usize {
        self.layout.offset(row)
    }

    /// The bytes from the box's first to its last.
    pub(super) fn len(&self, extent: Extent) -> usize {
        self.offset((extent.height - 1, extent.depth - 1)).saturating_add(extent.width)
    }

    /// Whether two boxes that have been located share a byte. Their rows may well interleave.
    pub(super) fn overlaps(&self, other: &Self, extent: Extent) -> bool {
        let end = |side: &Self| side.address + side.len(extent) as u64;
        let rows = |side: &Self| {
            let starts = extent.rows().map(|row| side.address + side.offset(row) as u64);
            Ranges::from_iter(starts.map(|start| start..start + extent.width as u64))
        };
        self.address < end(other) && other.address < end(self) && rows(self).meet(&rows(other))
    }
}

impl Runtime {
    /// Like [`Self::locate`], for the side that is written.
    pub(super) fn locate_target(
        &self,
        side: &mut Side,
        extent: Extent,
        role: &str,
    ) -> Result<Option<Span>> {
        match self.locate(side, extent, role)? {
            Some(Span { allocation, .. }) if allocation.kind == Kind::ReadOnly => {
                let finding = Finding::new(Check::Memory, format!("{role} is read-only"))
                    .note(format!("it lies in {allocation}"))
                    .help(REGISTER_FOR_WRITING);
                self.refuse(&finding)
            }
            span => Ok(span),
        }
    }

    /// Checks one side, and returns its bytes unless they are pageable.
    pub(super) fn locate(
        &self,
        side: &mut Side,
        extent: Extent,
        role: &str,
    ) -> Result<Option<Span>> {
        let refuse = |fault: &str, why: String, help: &str| {
            let finding = Finding::new(Check::Memory, format!("{role} {fault}"));
            self.refuse(&finding.note(why).help(help))
        };
        let Layout { corner: [x, y, _], pitch, height } = side.layout;
        let (right, bottom) = (x.saturating_add(extent.width), y.saturating_add(extent.height));
        let has_rows = extent.height > 1;
        if (pitch > 0 || has_rows) && pitch < right || has_rows && pitch > MAX_PITCH {
            let why = format!("it covers bytes {x}..{right} of rows that are {pitch} bytes apart");
            return refuse("has a bad pitch", why, "give the length in bytes of the array's rows");
        }
        if height > 0 && height < bottom {
            let why = format!("it covers rows {y}..{bottom} of layers that have {height} rows");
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
            Err(stray) if is_ordinary(side.address, 1, &stray) => match side.pageable {
                Some(_) => refuse(
                    "is out of bounds",
                    format!("its {len} bytes run past the end of the host's memory"),
                    "check the length, which the driver counts in bytes",
                ),
                None => refuse(
                    "is not on the device",
                    "the address is in the host's ordinary memory".into(),
                    "check the direction of the call; the destination is its first argument",
                ),
            },
            Err(stray) => {
                let help = match stray {
                    Stray::Freed { .. } => "free a buffer only after its last use",
                    Stray::Null { .. } => "allocate the buffer first, and check that this succeeds",
                    _ => "pass the whole 64-bit address that the allocation gave, before its free",
                };
                refuse("is not a live buffer", stray.to_string(), help)
            }
        }
    }
}

/// Whether bytes that no buffer holds can be the program's own.
fn is_ordinary(address: u64, len: usize, stray: &Stray) -> bool {
    let is_drivers = match stray {
        Stray::Outside { buffer, .. } => (buffer.base..buffer.end()).contains(&address),
        Stray::Freed { buffer, .. } => !buffer.kind.is_registered(),
        Stray::Null { .. } | Stray::Unknown => false,
    };
    !is_drivers && is_mapped(address, len)
}
