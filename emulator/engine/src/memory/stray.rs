//! What is wrong with an address that no live buffer holds.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::pages::PADDING;
use super::{Allocation, GAP, Memory};

/// The cure for a write to [`Kind::ReadOnly`](super::Kind::ReadOnly) memory.
pub const REGISTER_FOR_WRITING: &str =
    "register memory that the device writes without `CU_MEMHOSTREGISTER_READ_ONLY`";

/// Why some bytes are not device memory.
#[derive(Clone, Debug)]
pub enum Stray {
    /// They lie at or just after address zero.
    Null {
        /// Where they start.
        address: u64,
    },
    /// They start before a buffer or end after it.
    Outside {
        /// The nearest buffer.
        buffer: Arc<Allocation>,
        /// Where they start, from its first byte.
        offset: i64,
        /// How many they are.
        len: usize,
    },
    /// Their buffer has been freed.
    Freed {
        /// The buffer that they were in.
        buffer: Arc<Allocation>,
        /// Where in it they start.
        offset: u64,
    },
    /// They are nowhere near a buffer.
    Unknown,
}

impl Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null { address: 0 } => write!(f, "the pointer is null"),
            Self::Null { address } => {
                write!(f, "the address is {address} bytes past a null pointer")
            }
            Self::Outside { buffer, offset, len } => {
                let end = i128::from(*offset) + *len as i128;
                write!(f, "bytes {offset}..{end} lie outside {buffer}")
            }
            Self::Freed { buffer, offset } => {
                write!(f, "the address is byte {offset} of {buffer}, which has been freed")
            }
            Self::Unknown => {
                write!(f, "the address is not in or near any buffer that the device can reach")
            }
        }
    }
}

impl Memory {
    /// Says what is wrong with `len` bytes at `address`, which no live allocation holds.
    pub(crate) fn explain(&self, address: u64, len: usize) -> Stray {
        let map = self.read();
        let freed = match map.holder(address) {
            Some(buffer) => Some(buffer).filter(|buffer| !self.is_alive(buffer)),
            None => map.freed.iter().rfind(|freed| (freed.base..freed.end()).contains(&address)),
        };
        if let Some(buffer) = freed {
            return Stray::Freed { buffer: buffer.clone(), offset: address - buffer.base };
        }
        let neighbours = [map.live.range(..=address).next_back(), map.live.range(address..).next()];
        let distance = |buffer: &Allocation| {
            buffer.base.saturating_sub(address).max(address.saturating_sub(buffer.end()))
        };
        let gap = |buffer: &Allocation| {
            if buffer.kind.is_host_visible() { PADDING as u64 } else { GAP }
        };
        let nearest = neighbours
            .into_iter()
            .flatten()
            .map(|(_, buffer)| buffer)
            .filter(|buffer| distance(buffer) <= gap(buffer) + buffer.size as u64)
            .min_by_key(|buffer| distance(buffer));
        match nearest {
            Some(buffer) => {
                let offset = address.wrapping_sub(buffer.base) as i64;
                Stray::Outside { buffer: buffer.clone(), offset, len }
            }
            None if address < GAP => Stray::Null { address },
            None => Stray::Unknown,
        }
    }
}
