//! Correctly rounded arithmetic in every floating-point format and direction.
//!
//! Every format's values are also values of `f64`, so operands arrive as `f64`. An operation works
//! out its [`Exact`] result, and [`Format::round`] rounds that once.

use super::mask;
use crate::isa::Rounding;
use crate::ptx::Type;

/// A result before rounding.
#[derive(Clone, Copy)]
pub enum Exact {
    /// A zero, an infinity or a NaN.
    Special(f64),
    Finite(Finite),
}

/// The number `significand * 2^exponent`, which is not zero.
///
/// Where bits were lost, the lowest one is set. It lies far below the last bit of any format, so
/// it rounds as they would have.
#[derive(Clone, Copy)]
pub struct Finite {
    negative: bool,
    significand: u128,
    exponent: i32,
}

impl Finite {
    /// The same number with its leading bit at bit 125, which leaves room for a carry.
    fn normalised(self) -> Self {
        let shift = self.significand.leading_zeros() - 2;
        Self {
            significand: self.significand << shift,
            exponent: self.exponent - shift as i32,
            ..self
        }
    }

    /// The number in units of `2^exponent`, with the lowest bit set if any were lost.
    fn in_units_of(self, exponent: i32) -> u128 {
        let shift = exponent.abs_diff(self.exponent);
        if exponent <= self.exponent {
            return self.significand << shift;
        }
        let kept = self.significand.unbounded_shr(shift);
        kept | u128::from(kept.unbounded_shl(shift) != self.significand)
    }
}

impl Exact {
    pub fn of(x: f64) -> Self {
        if x == 0.0 || !x.is_finite() {
            return Self::Special(x);
        }
        let (field, fraction) = (x.abs().to_bits() >> 52, x.to_bits() & mask(52));
        let significand = (u64::from(field != 0) << 52 | fraction).into();
        Self::Finite(Finite {
            negative: x < 0.0,
            significand,
            exponent: field.max(1) as i32 - 1075,
        })
    }

    pub fn integer(n: i128) -> Self {
        match n {
            0 => Self::Special(0.0),
            _ => {
                Self::Finite(Finite { negative: n < 0, significand: n.unsigned_abs(), exponent: 0 })
            }
        }
    }

    pub fn product(a: f64, b: f64) -> Self {
        let (Self::Finite(x), Self::Finite(y)) = (Self::of(a), Self::of(b)) else {
            return Self::Special(a * b);
        };
        Self::Finite(Finite {
            negative: x.negative != y.negative,
            significand: x.significand * y.significand,
            exponent: x.exponent + y.exponent,
        })
    }

    pub fn quotient(a: f64, b: f64) -> Self {
        let (Self::Finite(x), Self::Finite(y)) = (Self::of(a), Self::of(b)) else {
            return Self::Special(a / b);
        };
        let x = x.normalised();
        let inexact = !x.significand.is_multiple_of(y.significand);
        Self::Finite(Finite {
            negative: x.negative != y.negative,
            significand: (x.significand / y.significand) | u128::from(inexact),
            exponent: x.exponent - y.exponent,
        })
    }

    pub fn square_root(a: f64) -> Self {
        let Self::Finite(x @ Finite { negative: false, .. }) = Self::of(a) else {
            return Self::Special(a.sqrt());
        };
        let even_exponent = x.normalised().exponent & !1;
        let square = x.in_units_of(even_exponent);
        let root = square.isqrt();
        let significand = root | u128::from(root * root != square);
        Self::Finite(Finite { negative: false, significand, exponent: even_exponent / 2 })
    }

    /// The sum. If the terms cancel, the direction of rounding decides the sign of the zero.
    pub fn plus(self, addend: f64, rounding: Rounding) -> Self {
        let down = rounding == Rounding::Down;
        let (x, y) = match (self, Self::of(addend)) {
            (Self::Finite(x), Self::Finite(y)) => (x.normalised(), y.normalised()),
            (Self::Special(x), Self::Special(y)) => {
                return Self::Special(if down { -(-x - y) } else { x + y });
            }
            (Self::Special(0.0), other) | (other, Self::Special(0.0)) => return other,
            (special @ Self::Special(_), _) | (_, special) => return special,
        };
        let exponent = x.exponent.max(y.exponent);
        let signed =
            |term: Finite| term.in_units_of(exponent) as i128 * if term.negative { -1 } else { 1 };
        match Self::integer(signed(x) + signed(y)) {
            Self::Finite(sum) => Self::Finite(Finite { exponent, ..sum }),
            Self::Special(zero) => Self::Special(if down { -zero } else { zero }),
        }
    }
}

/// A binary floating-point format: a sign, an exponent field and a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
}

impl Format {
    /// It has no infinity: its top exponent holds numbers, but for one NaN of each sign.
    pub(crate) const E4M3: Self = Self { exponent_bits: 4, fraction_bits: 3 };
    pub(crate) const E5M2: Self = Self { exponent_bits: 5, fraction_bits: 2 };
    /// IEEE half precision.
    pub const F16: Self = Self { exponent_bits: 5, fraction_bits: 10 };
    /// bfloat16.
    pub const BF16: Self = Self { exponent_bits: 8, fraction_bits: 7 };
    /// The format in which tensor cores multiply `f32`s.
    pub const TF32: Self = Self { exponent_bits: 8, fraction_bits: 10 };
    /// IEEE single precision.
    pub const F32: Self = Self { exponent_bits: 8, fraction_bits: 23 };
    /// IEEE double precision.
    pub const F64: Self = Self { exponent_bits: 11, fraction_bits: 52 };

    /// The format of a floating-point type, or of each half of a pair.
    pub(crate) fn of(ty: Type) -> Self {
        match ty {
            Type::E4m3x2 => Self::E4M3,
            Type::E5m2x2 => Self::E5M2,
            Type::F16 | Type::F16x2 => Self::F16,
            Type::Bf16 | Type::Bf16x2 => Self::BF16,
            Type::Tf32 => Self::TF32,
            Type::F32 => Self::F32,
            Type::F64 => Self::F64,
            _ => unreachable!("{ty:?} is no floating-point type"),
        }
    }

    pub(crate) fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    pub(crate) fn one(self) -> u64 {
        (self.bias() as u64) << self.fraction_bits
    }

    /// The NaN that hardware makes in every format but that of doubles.
    pub(crate) fn nan(self) -> u64 {
        self.sign_bit() - 1
    }

    pub(crate) fn is_nan(self, bits: u64) -> bool {
        bits & !self.sign_bit() > self.infinity()
    }

    /// What arithmetic makes of a NaN operand: only doubles keep their payload.
    pub(crate) fn propagate(self, nan: u64) -> u64 {
        if self == Self::F64 { self.nan_from(self, nan) } else { self.nan() }
    }

    /// Replaces an infinity by the greatest finite number of its sign.
    pub fn finite(self, bits: u64) -> u64 {
        let infinite = self != Self::E4M3 && bits & !self.sign_bit() == self.infinity();
        bits - u64::from(infinite)
    }

    /// Replaces a subnormal number by the zero of its sign, if `flush` is set.
    pub(crate) fn flush_if(self, flush: bool, bits: u64) -> u64 {
        let tiny = (bits & !self.sign_bit()) >> self.fraction_bits == 0;
        if flush && tiny { bits & self.sign_bit() } else { bits }
    }

    /// The number that `bits` stand for.
    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::F64 => return f64::from_bits(bits),
            Self::F32 => return f32::from_bits(bits as u32).into(),
            _ => {}
        }
        let magnitude = bits & !self.sign_bit();
        let value = if self.is_nan(bits) {
            f64::NAN
        } else if self.finite(bits) != bits {
            f64::INFINITY
        } else {
            // Aligned with the fields of an f64, the number is right but for the bias.
            let rebias = f64::from_bits(((2 * 1023 - self.bias()) as u64) << 52);
            f64::from_bits(magnitude << (52 - self.fraction_bits)) * rebias
        };
        if bits == magnitude { value } else { -value }
    }

    /// The bits of the number nearest to `x`.
    pub fn nearest(self, x: f64) -> u64 {
        match self {
            Self::F32 if !x.is_nan() => (x as f32).to_bits().into(),
            _ => self.round(Exact::of(x), Rounding::NearestEven),
        }
    }

    pub(crate) fn round(self, exact: Exact, rounding: Rounding) -> u64 {
        let (negative, magnitude) = match exact {
            Exact::Special(x) if self == Self::F64 => return x.to_bits(),
            Exact::Special(x) if x.is_nan() => return self.nan(),
            Exact::Special(x) => (x.is_sign_negative(), if x == 0.0 { 0 } else { self.infinity() }),
            Exact::Finite(x) => (x.negative, self.round_magnitude(x, rounding)),
        };
        if negative { magnitude | self.sign_bit() } else { magnitude }
    }

    /// Rounds, and gives zero for a result that would be tiny even with an unlimited exponent.
    ///
    /// So a number just short of the least normal one may be flushed though it rounds up to that.
    pub(crate) fn round_flushing_if(self, flush: bool, exact: Exact, rounding: Rounding) -> u64 {
        let bits = self.round(exact, rounding);
        let (true, Exact::Finite(x)) = (flush, exact) else { return bits };
        let doubled = self.round_magnitude(Finite { exponent: x.exponent + 1, ..x }, rounding);
        if doubled >> self.fraction_bits < 2 { bits & self.sign_bit() } else { bits }
    }

    /// Carries the sign and the leading payload of a NaN over from another format, and quiets it.
    pub(crate) fn nan_from(self, from: Self, bits: u64) -> u64 {
        let payload = bits << (64 - from.fraction_bits) | 1 << 63;
        let sign = if bits & from.sign_bit() != 0 { self.sign_bit() } else { 0 };
        sign | self.infinity() | payload >> (64 - self.fraction_bits)
    }

    fn round_magnitude(self, x: Finite, rounding: Rounding) -> u64 {
        let field = (x.exponent + x.significand.ilog2() as i32 + self.bias()).max(1);
        let last_place = field - self.bias() - self.fraction_bits as i32;
        let quarters = x.in_units_of(last_place - 2);
        let (whole, rest) = (quarters / 4, quarters % 4);
        let inwards = match rounding {
            Rounding::Zero => true,
            Rounding::Down => !x.negative,
            Rounding::Up => x.negative,
            Rounding::NearestEven | Rounding::NearestAway => false,
        };
        let step = match rounding {
            Rounding::NearestEven => rest + whole % 2 > 2,
            Rounding::NearestAway => rest >= 2,
            _ => rest > 0 && !inwards,
        };
        // The leading bit of `whole`, and any carry out of it, add to the exponent field.
        let bits = (((field - 1) as u128) << self.fraction_bits) + whole + u128::from(step);
        bits.min((self.infinity() - u64::from(inwards)).into()) as u64
    }

    fn bias(self) -> i32 {
        mask(self.exponent_bits - 1) as i32
    }

    /// The greatest magnitude that is not a NaN.
    fn infinity(self) -> u64 {
        if self == Self::E4M3 { 0x7E } else { mask(self.exponent_bits) << self.fraction_bits }
    }
}
