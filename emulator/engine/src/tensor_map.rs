//! What tells a tensor copy how an array lies in global memory, and how much of it to move.

use crate::ptx::Type::{self, *};

/// Bulk copies and `wgmma` move aligned pieces of this many bytes.
pub const PIECE: usize = 16;
/// The NaN that a tensor copy puts in each 16 bits beyond a tensor's edge.
pub const OUT_OF_BOUNDS: u16 = 0x7FF7;
/// The most dimensions that a tensor can have.
const MAX_RANK: usize = 5;
/// The first word of every encoded map.
const MARK: u64 = u64::from_le_bytes(*b"a tensor");
const TYPES: [Type; 11] = [U8, U16, U32, S32, U64, S64, F16, Bf16, Tf32, F32, F64];

/// A tensor in global memory, and the *box* of it that one copy moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorMap {
    /// The address of the first element.
    pub address: u64,
    /// The type of an element.
    pub element: Type,
    /// One to five of them, from the one whose elements are neighbours outwards.
    pub axes: Vec<Axis>,
    /// How the box lies in shared memory.
    pub swizzle: Swizzle,
    /// Whether elements outside the tensor are read as NaN, and not as zero.
    pub fills_with_nan: bool,
}

/// One dimension of a tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The tensor's elements along it, at most 2³².
    pub len: u64,
    /// The bytes from one of those to the next.
    pub stride: u64,
    /// The elements that the box reaches across, at most 256.
    pub extent: u64,
    /// A copy takes one in so many of those, at most 8.
    pub step: u64,
}

/// A shuffling of the 16-byte pieces in each row of a tile, so that a column is spread over the banks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle(u8);

impl Swizzle {
    /// Leaves every piece in its place.
    pub const NONE: Self = Self(16);

    /// The one for rows of 32, 64 or 128 bytes.
    pub const fn of(bytes: u8) -> Self {
        Self(bytes)
    }

    /// The bytes in a row.
    pub fn width(self) -> u64 {
        self.0.into()
    }

    /// Where the byte that would be at `address` is. The pattern repeats every 1024 bytes at most.
    pub(crate) fn apply(self, address: u64) -> u64 {
        address ^ address >> 3 & (self.width() - 16)
    }
}

/// One piece of a box, of 16 bytes.
pub(crate) struct Piece {
    /// Where it is in the box, before the swizzle.
    pub offset: u64,
    /// Where it is in global memory, and how many of its first bytes lie inside the tensor.
    pub address: u64,
    pub inside: usize,
}

impl TensorMap {
    /// A map is this many words long.
    pub const WORDS: usize = 16;

    /// The form in which a kernel gets it. Programs cannot count on that of the hardware.
    pub fn encode(&self) -> [u64; Self::WORDS] {
        let element = TYPES.iter().position(|&ty| ty == self.element).expect("a tensor's type");
        let kind = [element, self.axes.len(), self.swizzle.0.into(), self.fills_with_nan.into()];
        let mut words = [0; Self::WORDS];
        words[..3].copy_from_slice(&[
            MARK,
            self.address,
            u32::from_le_bytes(kind.map(|field| field as u8)).into(),
        ]);
        for (pair, axis) in words[3..].chunks_mut(2).zip(&self.axes) {
            pair.copy_from_slice(&[axis.len | axis.extent << 40 | axis.step << 56, axis.stride]);
        }
        words
    }

    /// `None` unless the words came from [`Self::encode`].
    pub fn decode(words: &[u64; Self::WORDS]) -> Option<Self> {
        let [element, rank, swizzle, fills_with_nan, ..] = words[2].to_le_bytes();
        let axis = |pair: &[u64]| Axis {
            len: pair[0] % (1 << 40),
            stride: pair[1],
            extent: (pair[0] >> 40 & 0xFFFF).clamp(1, 256),
            step: (pair[0] >> 56).max(1),
        };
        let is_sound = words[0] == MARK
            && (1..=MAX_RANK).contains(&rank.into())
            && matches!(swizzle, 16 | 32 | 64 | 128);
        let element = *TYPES.get(usize::from(element)).filter(|_| is_sound)?;
        Some(Self {
            address: words[1],
            element,
            axes: words[3..].chunks(2).take(rank.into()).map(axis).collect(),
            swizzle: Swizzle(swizzle),
            fills_with_nan: fills_with_nan != 0,
        })
    }

    /// The pieces of the box whose first element is at `corner`, in the order of shared memory.
    pub(crate) fn pieces(&self, corner: &[i64]) -> impl Iterator<Item = Piece> {
        let (size, count) = (self.element.bytes() as i64, |it: &Axis| it.extent.div_ceil(it.step));
        let (first, outer) = (self.axes[0], &self.axes[1..]);
        let in_a_row = (first.extent * size as u64).div_ceil(16);
        let pitch = self.swizzle.width().max(16 * in_a_row);
        (0..in_a_row * outer.iter().map(count).product::<u64>()).map(move |index| {
            let byte = corner[0] * size + (index % in_a_row * 16) as i64;
            let mut inside =
                if byte < 0 { 0 } else { (first.len as i64 * size - byte).clamp(0, 16) };
            let (mut address, mut row) = (self.address.wrapping_add_signed(byte), index / in_a_row);
            for (axis, start) in outer.iter().zip(&corner[1..]) {
                let at = (start + (row % count(axis) * axis.step) as i64) as u64;
                inside = if at < axis.len { inside } else { 0 };
                (address, row) =
                    (address.wrapping_add(at.wrapping_mul(axis.stride)), row / count(axis));
            }
            let offset = index / in_a_row * pitch + index % in_a_row * 16;
            Piece { offset, address, inside: inside as usize }
        })
    }
}
