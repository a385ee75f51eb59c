//! The products that a warp has started with `wgmma`, and not waited for.

use super::Groups;
use crate::isa::{Fragment, Product, Slice};
use crate::program::{Site, Touch};
use crate::registers::each_lane;

/// The bits that every word of a stand-in has, and those that tell it from others.
const NAN: u32 = 0x7FC0_0000;
const PAYLOAD: u32 = 0x3F_FFFF;
/// No product has so many registers of sums.
const REGISTERS: u32 = 256;

#[derive(Default)]
pub struct Products {
    /// The oldest first.
    pub pending: Vec<PendingProduct>,
    pub groups: Groups,
    started: u32,
    /// Whether the warp has run `wgmma.fence` at all, and whether it has since its last wait.
    was_fenced: bool,
    pub is_fenced: bool,
    /// The first register of each product's sums, as waits have left it since that fence.
    pub untouched: Vec<Slice>,
}

pub struct PendingProduct {
    pub site: Site,
    /// Tells its stand-ins from those of the others.
    pub number: u32,
    pub group: u32,
    pub product: Product,
    pub factors: [Source; 2],
    pub is_negated: bool,
    /// What it adds to, which may be the stand-ins of an older one. Once it `is_done`, its result.
    pub sums: Vec<Slice>,
    pub is_done: bool,
}

/// Where a factor comes from.
pub enum Source {
    Held(Vec<Slice>),
    Shared(Pieces),
}

/// Where all of a matrix is in memory.
pub struct Pieces {
    /// The access to one piece.
    pub touch: Touch,
    pub fragment: Fragment,
    /// Whether a piece is a part of a row, and not of a column.
    pub are_rows: bool,
    pub addresses: Vec<u64>,
    /// The step in `addresses` to the next row or column, and to the next piece of the same one.
    pub strides: [usize; 2],
}

impl Products {
    pub fn next_number(&mut self) -> u32 {
        self.started = (self.started + 1) % (PAYLOAD / REGISTERS);
        self.started
    }

    pub fn fence(&mut self) {
        (self.was_fenced, self.is_fenced) = (true, true);
        self.untouched.clear();
    }

    /// Whether a product needs a fence that it has not had, given the `first` register that it adds to.
    /// It needs none to go on from sums that only products have written.
    pub fn lacks_fence(&mut self, first: &Slice) -> bool {
        let known = self.untouched.iter().position(|known| known == first);
        let goes_on = known.map(|at| self.untouched.swap_remove(at)).is_some()
            || PendingProduct::may_be_stand_in(first[0]);
        !(self.is_fenced || self.was_fenced && (goes_on || first.iter().all(|&word| word == 0)))
    }
}

impl PendingProduct {
    /// What register `index` of its sums holds meanwhile. No data has such a pattern across a warp.
    pub fn stand_in(&self, index: usize) -> Slice {
        let first = self.number * REGISTERS + index as u32;
        each_lane(|lane| NAN | (first ^ (lane as u32).wrapping_mul(0x9E37_79B9)) & PAYLOAD)
    }

    pub fn may_be_stand_in(word: u32) -> bool {
        word & !PAYLOAD == NAN
    }

    /// Which of `all` has `slice` for a stand-in, and for which of its registers.
    pub fn find(all: &[Self], slice: &Slice) -> Option<(usize, usize)> {
        let first = Self::may_be_stand_in(slice[0]).then_some(slice[0] & PAYLOAD)?;
        let at = all.iter().position(|it| it.number == first / REGISTERS)?;
        let index = (first % REGISTERS) as usize;
        let differences =
            slice.iter().zip(all[at].stand_in(index)).fold(0, |bits, (a, b)| bits | a ^ b);
        (index < all[at].sums.len() && differences == 0).then_some((at, index))
    }
}
