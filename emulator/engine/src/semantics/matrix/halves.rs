//! The commonest product again, for speed: 16 steps of 16-bit floats, added to sums of `f32`.
//!
//! It works on the registers as they are, eight sums at a time. While the numbers are of everyday
//! size, an `f32` holds each product exactly and an `i32` half of a sum.

use super::{ABREAST, PLACES};
use crate::isa::{Element, Product, Slice};
use crate::registers::{LANES, each_lane};

/// Factors and sums must be zero, or between these and their reciprocals.
const GREATEST_FACTOR: f32 = (1u64 << 50) as f32;
const GREATEST_SUM: f32 = GREATEST_FACTOR * GREATEST_FACTOR;
/// The exponent's bits of an `f32`, and those of an `f64` that an `f32` has too.
const EXPONENT: u32 = 0x7F80_0000;
const SINGLE: u64 = u64::MAX << 29;

/// Eight rows of A or columns of B. A register has a pair of steps in each lane, and two registers
/// have all 16. So these are four quarters of the steps, with four of each row or column in each.
struct Lines {
    values: [[f32; LANES]; 4],
    /// The power of two that each one's exponent stands for, or 0 for a zero.
    powers: [[f32; LANES]; 4],
    is_zero: bool,
}

/// Returns whether it has done the work. If not, the sums are as they were.
#[inline(always)]
pub fn multiply(product: &Product, [a, b]: [&[Slice]; 2], sums: &mut [Slice]) -> bool {
    let element = product.a.element;
    let suits = element.bits() == 16
        && (product.a.rows, product.a.columns) == (16, 16)
        && (product.c.element, product.d.element) == (Element::F32, Element::F32);
    if !(suits
        && are_everyday(element, a)
        && are_everyday(element, b)
        && are_everyday(Element::F32, sums))
    {
        return false;
    }
    let a = [Lines::of(element, [&a[0], &a[2]]), Lines::of(element, [&a[1], &a[3]])];
    for (b, sums) in b.as_chunks::<2>().0.iter().zip(sums.as_chunks_mut::<4>().0) {
        let b = Lines::of(element, [&by_steps(&b[0]), &by_steps(&b[1])]);
        for (a, [evens, odds]) in a.iter().zip(sums.as_chunks_mut::<2>().0) {
            // Tiles that hang over the edge of the data are full of zeros. No sum is -0.
            if a.is_zero || b.is_zero {
                for sums in [evens, odds] {
                    *sums = each_lane(|lane| (f32::from_bits(sums[lane]) + 0.0).to_bits());
                }
                continue;
            }
            let rows = evens.as_chunks_mut::<4>().0.iter_mut().zip(odds.as_chunks_mut::<4>().0);
            for (row, (evens, odds)) in rows.enumerate() {
                let mut sums = [0; ABREAST];
                sums[..4].copy_from_slice(evens);
                sums[4..].copy_from_slice(odds);
                add_up(a, row, &b, &mut sums);
                evens.copy_from_slice(&sums[..4]);
                odds.copy_from_slice(&sums[4..]);
            }
        }
    }
    true
}

/// Puts the eight columns of each step of B side by side, the even ones first as in the sums.
#[inline(always)]
fn by_steps(slice: &Slice) -> Slice {
    each_lane(|at| slice[4 * (at % 4 * 2 + at / 4 % 2) + at / 8])
}

/// One row of eight sums, as [`super::aligned`] works them out.
#[inline(always)]
fn add_up(a: &Lines, row: usize, b: &Lines, sums: &mut [u32; ABREAST]) {
    let mut greatest = [[(1.0 / GREATEST_SUM).to_bits(); ABREAST]; 2];
    for at in 0..ABREAST {
        greatest[1][at] = sums[at] & EXPONENT;
    }
    for quarter in 0..4 {
        for step in 0..4 {
            let left = a.powers[quarter][4 * row + step];
            for (at, greatest) in greatest[quarter / 2].iter_mut().enumerate() {
                let power = left * b.powers[quarter][ABREAST * step + at];
                *greatest = power.to_bits().max(*greatest);
            }
        }
    }
    let (mut units, mut scales, mut totals) = ([0.0; ABREAST], [0.0; ABREAST], [[0; ABREAST]; 2]);
    // SAFETY: no term is more than four times the greatest power, which the scale makes 2²⁵.
    let whole = |term: f32| unsafe { term.to_int_unchecked::<i32>() };
    for at in 0..ABREAST {
        let unit = greatest[0][at].max(greatest[1][at]) - (PLACES << 23);
        (units[at], scales[at]) = (f32::from_bits(unit), f32::from_bits(2 * 1f32.to_bits() - unit));
        totals[0][at] = whole(f32::from_bits(sums[at]) * scales[at]);
    }
    for quarter in 0..4 {
        for step in 0..4 {
            let left = a.values[quarter][4 * row + step];
            for at in 0..ABREAST {
                totals[quarter / 2][at] +=
                    whole(left * b.values[quarter][ABREAST * step + at] * scales[at]);
            }
        }
    }
    for at in 0..ABREAST {
        let total = f64::from(totals[0][at]) + f64::from(totals[1][at]);
        sums[at] = (f64::from_bits(total.to_bits() & SINGLE) as f32 * units[at]).to_bits();
    }
}

#[inline(always)]
fn are_everyday(element: Element, slices: &[Slice]) -> bool {
    let bounds = |greatest: f32| [(1.0 / greatest).to_bits(), greatest.to_bits()];
    // Of the elements of each word, each moved to the top.
    let ([least, limit], mask, shift) = match element {
        Element::F16 => ([0, 0x7C00_0000], 0x7FFF_0000, 16),
        Element::Bf16 => (bounds(GREATEST_FACTOR), 0x7FFF_0000, 16),
        _ => (bounds(GREATEST_SUM), 0x7FFF_FFFF, 0),
    };
    let (mut below_lowest, mut highest) = (u32::MAX, 0);
    for &word in slices.as_flattened() {
        for size in [word & mask, word << shift & mask] {
            (below_lowest, highest) = (below_lowest.min(size.wrapping_sub(1)), highest.max(size));
        }
    }
    below_lowest.saturating_add(1) >= least && highest < limit
}

impl Lines {
    #[inline(always)]
    fn of(element: Element, slices: [&Slice; 2]) -> Self {
        let is_zero = (0..LANES).fold(0, |bits, at| bits | slices[0][at] | slices[1][at]) == 0;
        let mut lines = Self { values: [[0.0; LANES]; 4], powers: [[0.0; LANES]; 4], is_zero };
        // An `f16` has three bits less of exponent, and its subnormal numbers count as having the least.
        let (shift, scale, least) = match element {
            Element::F16 => (3, 2f32.powi(112), 2f32.powi(-14).to_bits()),
            _ => (0, 1.0, 0),
        };
        for quarter in 0..4 {
            for (at, word) in slices[quarter / 2].iter().enumerate() {
                let bits = word >> (quarter % 2 * 16) << 16;
                let size = (f32::from_bits((bits & !(1 << 31)) >> shift) * scale).to_bits();
                lines.values[quarter][at] = f32::from_bits(size | bits & 1 << 31);
                let power = if size == 0 { 0 } else { (size & EXPONENT).max(least) };
                lines.powers[quarter][at] = f32::from_bits(power);
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::{Family, Fragment, Rounding};
    use crate::semantics::matrix::in_general;
    use crate::tests::Random;

    #[test]
    fn it_gives_the_bits_of_the_general_way_or_declines() {
        let (mut random, mut done) = (Random(3), 0);
        for round in 0..2000 {
            let element = [Element::F16, Element::Bf16][round % 2];
            let c = Fragment::accumulator(Element::F32, 16, 16);
            let (a, b) = (Fragment::left(element, 16, 16), Fragment::right(element, 16, 16));
            let (family, rounding) = (Family::Wmma, Rounding::NearestEven);
            let product = Product { a, b, c, d: c, family, rounding, saturates: false };
            let mut matrix = |bits: usize, exponent_bits: usize| {
                let (places, all) = (bits - 1 - exponent_bits, 1 << exponent_bits);
                let middle = if random.below(4) == 0 { random.below(all) } else { all / 2 };
                let (spread, zeros) = (*random.pick(&[1, 3, 12]), *random.pick(&[1, 2, 99, 99]));
                let (ones, signs) = (random.below(3) == 0, 1 + random.below(2));
                let element = |_| {
                    let exponent = middle.saturating_sub(random.below(spread));
                    let fraction = if ones { (1 << places) - 1 } else { random.below(1 << places) };
                    let size =
                        if random.below(zeros) == 0 { 0 } else { exponent << places | fraction };
                    (random.below(signs) << (bits - 1) | size) as u64
                };
                Vec::from_iter((0..256).map(element))
            };
            let exponent_bits = [5, 8][round % 2];
            let values = [matrix(16, exponent_bits), matrix(16, exponent_bits), matrix(32, 8)];
            let mut sums = c.pack(&values[2]);
            if multiply(&product, [&a.pack(&values[0]), &b.pack(&values[1])], &mut sums) {
                assert_eq!(
                    c.unpack(&sums),
                    in_general(&product, values.each_ref().map(|it| &it[..]))
                );
                done += 1;
            }
        }
        assert!((1000..1900).contains(&done), "{done}");
    }
}
