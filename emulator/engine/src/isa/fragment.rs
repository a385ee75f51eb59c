//! How a small matrix is dealt out to the registers of a warp.

use crate::registers::{LANES, each_lane};

/// 32 bits of a fragment from each lane: a register, or the low or the high half of one for `f64`.
pub type Slice = [u32; LANES];

/// The type of a matrix's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Element {
    E4m3, E5m2, F16, Bf16, Tf32, F32, F64,
    S4, U4, S8, U8, S32,
}

impl Element {
    #[rustfmt::skip]
    pub fn named(name: &str) -> Option<Self> {
        use Element::*;
        Some(match name {
            "e4m3" => E4m3, "e5m2" => E5m2, "f16" => F16, "bf16" => Bf16,
            "tf32" => Tf32, "f32" => F32, "f64" => F64,
            "s4" => S4, "u4" => U4, "s8" => S8, "u8" => U8, "s32" => S32,
            _ => return None,
        })
    }

    pub fn bits(self) -> usize {
        use Element::*;
        match self {
            S4 | U4 => 4,
            E4m3 | E5m2 | S8 | U8 => 8,
            F16 | Bf16 => 16,
            Tf32 | F32 | S32 => 32,
            F64 => 64,
        }
    }

    /// A number with that many bits set.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub fn per_register(self) -> usize {
        (32 / self.bits()).max(1)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::S4 | Self::U4 | Self::S8 | Self::U8 | Self::S32)
    }
}

/// A matrix, and which lane holds which of its elements.
///
/// The matrix is cut into tiles of eight rows, which are numbered downwards and then across. Four
/// neighbouring lanes share each row of a tile, and each of them holds a `run` of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fragment {
    pub element: Element,
    pub rows: usize,
    pub columns: usize,
    pub run: usize,
    /// If so, a tile has eight columns, and the lanes share those.
    pub is_transposed: bool,
}

impl Fragment {
    /// The left factor of a product.
    pub fn left(element: Element, rows: usize, columns: usize) -> Self {
        Self { element, rows, columns, run: element.per_register(), is_transposed: false }
    }

    /// The right factor.
    pub fn right(element: Element, rows: usize, columns: usize) -> Self {
        Self { is_transposed: true, ..Self::left(element, rows, columns) }
    }

    /// The sums. The hardware computes 8 by 32 of them as their transpose.
    pub fn accumulator(element: Element, rows: usize, columns: usize) -> Self {
        Self { element, rows, columns, run: 2, is_transposed: (rows, columns) == (8, 32) }
    }

    /// How many registers each lane needs for it.
    pub fn registers(self) -> usize {
        self.rows * self.columns / LANES / self.element.per_register()
    }

    /// For each of a lane's elements, where in the matrix each lane's is, counting row by row.
    pub fn places(self) -> impl Iterator<Item = [usize; LANES]> {
        let ([height, width], [per_line, per_element]) = match self.is_transposed {
            false => ([8, 4 * self.run], [self.columns, 1]),
            true => ([4 * self.run, 8], [1, self.columns]),
        };
        let starts = each_lane(|lane| lane / 4 * per_line + lane % 4 * self.run * per_element);
        (0..self.rows * self.columns / LANES).map(move |index| {
            let (tile, down) = (index / self.run, self.rows / height);
            let corner = tile % down * height * self.columns + tile / down * width;
            starts.map(|start| corner + start + index % self.run * per_element)
        })
    }

    /// How many [`Slice`]s hold it.
    pub fn slices(self) -> usize {
        self.rows * self.columns * self.element.bits() / (32 * LANES)
    }

    /// The bits of its elements, row by row.
    pub fn unpack(self, slices: &[Slice]) -> Vec<u64> {
        let (mut values, bits) = (vec![0; self.rows * self.columns], self.element.bits());
        for (index, places) in self.places().enumerate() {
            for bit in (0..bits).step_by(32) {
                let (slice, shift) = ((index * bits + bit) / 32, index * bits % 32);
                for (place, word) in places.into_iter().zip(slices[slice]) {
                    values[place] |= (u64::from(word >> shift) & self.element.mask()) << bit;
                }
            }
        }
        values
    }

    /// Undoes [`Self::unpack`].
    pub fn pack(self, values: &[u64]) -> Vec<Slice> {
        let (mut slices, bits) = (vec![[0; LANES]; self.slices()], self.element.bits());
        for (index, places) in self.places().enumerate() {
            for bit in (0..bits).step_by(32) {
                let (slice, shift) = ((index * bits + bit) / 32, index * bits % 32);
                for (place, word) in places.into_iter().zip(&mut slices[slice]) {
                    *word |= ((values[place] >> bit) as u32) << shift;
                }
            }
        }
        slices
    }
}
