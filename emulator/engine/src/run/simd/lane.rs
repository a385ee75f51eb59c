//! What one lane of a vector instruction computes. Nothing here branches or calls.

use crate::registers::Word;

/// A view of the bits in a row.
pub trait Lane: Copy + 'static {
    type Word: Word;
    /// Whether it is the whole word, read as an integer.
    const IS_WHOLE_WORD: bool;
    fn read(word: Self::Word) -> Self;
    fn write(self) -> Self::Word;
}

macro_rules! lanes {
    ($($ty:ty: $word:ty, $is_whole:expr, $read:expr, $write:expr;)*) => {$(
        impl Lane for $ty {
            type Word = $word;
            const IS_WHOLE_WORD: bool = $is_whole;

            #[inline(always)]
            fn read(word: $word) -> Self {
                $read(word)
            }

            #[inline(always)]
            fn write(self) -> $word {
                $write(self)
            }
        }
    )*};
}

lanes! {
    u16: u32, false, |word| word as u16, u32::from;
    u32: u32, true, u32::from, u32::from;
    u64: u64, true, u64::from, u64::from;
    i32: u32, true, u32::cast_signed, i32::cast_unsigned;
    i64: u64, true, u64::cast_signed, i64::cast_unsigned;
    f32: u32, false, f32::from_bits, |value: f32| if value.is_nan() { 0x7FFF_FFFF } else { value.to_bits() };
    Flushed: u32, false, |word| Flushed(flush(f32::from_bits(word))), |value: Flushed| flush(value.0).write();
    f64: u64, false, f64::from_bits, f64::to_bits;
}

/// An `f32` of an instruction with `.ftz`: subnormals count as zero, going in and coming out.
#[derive(Clone, Copy)]
pub struct Flushed(pub f32);

#[inline(always)]
fn flush(value: f32) -> f32 {
    if value.abs() < f32::MIN_POSITIVE { 0f32.copysign(value) } else { value }
}

/// A result is flushed even if rounding as a subnormal would lift it to the least normal number.
/// Working at twice the scale shows those.
#[inline(always)]
pub fn fma_flushed(Flushed(a): Flushed, Flushed(b): Flushed, Flushed(c): Flushed) -> Flushed {
    let (result, twice) = (a.mul_add(b, c), (a + a).mul_add(b, c + c));
    Flushed(if twice.abs() < 2.0 * f32::MIN_POSITIVE { 0f32.copysign(result) } else { result })
}

/// `expf` uses this. The product is exact in `f64`, and the error of the sum is recovered.
#[inline(always)]
pub fn fma_downwards(a: f32, b: f32, c: f32) -> f32 {
    let (product, c) = (f64::from(a) * f64::from(b), f64::from(c));
    // Negating twice makes a sum that cancels -0, as this rounding demands.
    let sum = -(-product - c);
    let from_c = sum - product;
    let error = (product - (sum - from_c)) + (c - from_c);
    let nearest = sum as f32;
    let is_above = (f64::from(nearest) > sum) | (f64::from(nearest) == sum) & (error < 0.0);
    if is_above { nearest.next_down() } else { nearest }
}

/// Ignores a NaN, and puts -0 below +0.
#[inline(always)]
pub fn least(a: f32, b: f32) -> f32 {
    let lower = if (a < b) | b.is_nan() { a } else { b };
    if a == b { f32::from_bits(a.to_bits() | b.to_bits()) } else { lower }
}

/// Processors divide vectors of floats but not of integers, and `f64` is exact enough for these.
#[inline(always)]
pub fn quotient<T: Lane<Word = u32> + Into<f64>>(a: T, b: T) -> u32 {
    /// Adding this leaves a whole number in the low bits.
    const SHIFTER: f64 = (3u64 << 51) as f64;
    if b.write() == 0 { !0 } else { ((a.into() / b.into()).trunc() + SHIFTER).to_bits() as u32 }
}

#[inline(always)]
pub fn remainder<T: Lane<Word = u32> + Into<f64>>(a: T, b: T) -> u32 {
    if b.write() == 0 { !0 } else { a.write().wrapping_sub(b.write().wrapping_mul(quotient(a, b))) }
}

/// The bits of the nearest `bf16`, or of the even one at a tie.
#[inline(always)]
pub fn bf16(value: f32) -> u32 {
    let bits = value.to_bits();
    if value.is_nan() { 0x7FFF } else { (bits + 0x7FFF + (bits >> 16 & 1)) >> 16 }
}
