//! The arithmetic instructions that have a fast form.

use super::lane::{Flushed, bf16, fma_downwards, fma_flushed, least, quotient, remainder};
use super::rows::{Operands, Product, Shift, Sum};
use crate::isa::{Approximation, Arithmetic, BitOp, Clamp, CompareOp, Comparison, Conversion};
use crate::isa::{Extremum, FloatMode, FloatOp, IntegerOp, Operator, Part, Rounding};
use crate::ptx::Type::{self, *};
use crate::run::Op;

/// A fast form of `arithmetic`, if there is one for these registers.
pub fn prepare(arithmetic: &Arithmetic, x: Operands) -> Option<Op> {
    let (result, ty) = (arithmetic.results[0], arithmetic.sources[0]);
    match arithmetic.operator {
        Operator::Integer(operator) => integer(operator, ty, x),
        Operator::Bits(operator) => bits(operator, ty, x),
        Operator::Float(operator, FloatMode::PLAIN) => float(operator, ty, x),
        Operator::Float(operator, FloatMode::FLUSHED) if ty == F32 => flushed(operator, x),
        Operator::Float(FloatOp::Fma, DOWNWARDS) if ty == F32 => x.ternary(fma_downwards),
        Operator::Compare(CompareOp::Selp) => x.select::<u32>().or_else(|| x.select::<u64>()),
        Operator::Compare(CompareOp::Setp(Comparison {
            relation,
            flush: false,
            connective: None,
        })) => x.setp(relation, ty),
        Operator::Convert(conversion) => convert(conversion, result, ty, x),
        _ => None,
    }
}

const DOWNWARDS: FloatMode = FloatMode { rounding: Rounding::Down, ..FloatMode::PLAIN };
const SATURATED: FloatMode = FloatMode { clamp: Clamp::UnitInterval, ..FloatMode::PLAIN };

/// A move between registers of one kind.
pub fn copy(x: Operands) -> Option<Op> {
    let x = x.linear(Sum);
    x.unary(|a: u32| a).or_else(|| x.unary(|a: u64| a)).or_else(|| x.logic(|a, _| a))
}

fn integer(operator: IntegerOp, ty: Type, x: Operands) -> Option<Op> {
    use IntegerOp::*;
    use Part::{High, Low, Whole};
    match (operator, ty) {
        (Add, S32 | U32 | S16 | U16) => x.linear(Sum).binary(u32::wrapping_add),
        (Add, S64 | U64) => x.linear(Sum).binary(u64::wrapping_add),
        (Sub, S32 | U32 | S16 | U16) => x.linear(Sum).binary(u32::wrapping_sub),
        (Sub, S64 | U64) => x.linear(Sum).binary(u64::wrapping_sub),
        (Neg, S32) => x.linear(Sum).unary(u32::wrapping_neg),
        (Neg, S64) => x.linear(Sum).unary(u64::wrapping_neg),
        (Abs, S32) => x.unary(i32::wrapping_abs),
        (Mul(Low), S32 | U32 | S16 | U16) => x.linear(Product).binary(u32::wrapping_mul),
        (Mul(Low), S64 | U64) => x.linear(Product).binary(u64::wrapping_mul),
        (Mul(Whole), S32) => x.linear(Product).binary(|a: i32, b: i32| i64::from(a) * i64::from(b)),
        (Mul(Whole), U32) => x.linear(Product).binary(|a: u32, b: u32| u64::from(a) * u64::from(b)),
        (Mul(High), S32) => x.binary(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        (Mul(High), U32) => x.binary(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        (Mul(High), U64) => {
            x.binary(|a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 64) as u64)
        }
        (Mad(Low), S32 | U32) => {
            x.linear(Product).ternary(|a: u32, b: u32, c: u32| a.wrapping_mul(b).wrapping_add(c))
        }
        (Mad(Low), S64 | U64) => {
            x.linear(Product).ternary(|a: u64, b: u64, c: u64| a.wrapping_mul(b).wrapping_add(c))
        }
        (Mad(Whole), S32) => x
            .linear(Product)
            .ternary(|a: i32, b: i32, c: i64| c.wrapping_add(i64::from(a) * i64::from(b))),
        (Mad(Whole), U32) => x
            .linear(Product)
            .ternary(|a: u32, b: u32, c: u64| c.wrapping_add(u64::from(a) * u64::from(b))),
        (Div, S32) => x.binary(quotient::<i32>),
        (Div, U32) => x.binary(quotient::<u32>),
        (Div, U64) => x.binary(|a: u64, b: u64| a.checked_div(b).unwrap_or(!0)),
        (Rem, S32) => x.binary(remainder::<i32>),
        (Rem, U32) => x.binary(remainder::<u32>),
        (Rem, U64) => x.binary(|a: u64, b: u64| a.checked_rem(b).unwrap_or(!0)),
        (Min { relu: false }, S32) => x.binary(i32::min),
        (Max { relu: false }, S32) => x.binary(i32::max),
        (Min { .. }, U32) => x.binary(u32::min),
        (Max { .. }, U32) => x.binary(u32::max),
        (Min { .. }, U64) => x.binary(u64::min),
        _ => None,
    }
}

fn bits(operator: BitOp, ty: Type, x: Operands) -> Option<Op> {
    use BitOp::*;
    match (operator, ty) {
        (And, Pred) => x.logic(|a, b| a & b),
        (And, B32 | B16) => x.binary(|a: u32, b: u32| a & b),
        (And, B64) => x.binary(|a: u64, b: u64| a & b),
        (Or, Pred) => x.logic(|a, b| a | b),
        (Or, B32 | B16) => x.binary(|a: u32, b: u32| a | b),
        (Or, B64) => x.binary(|a: u64, b: u64| a | b),
        (Xor, Pred) => x.logic(|a, b| a ^ b),
        (Xor, B32 | B16) => x.binary(|a: u32, b: u32| a ^ b),
        (Xor, B64) => x.binary(|a: u64, b: u64| a ^ b),
        (Not, Pred) => x.logic(|a, _| !a),
        (Not, B32) => x.unary(|a: u32| !a),
        (Shl, B32) => x.linear(Shift).binary(u32::unbounded_shl),
        (Shl, B64) => x.linear(Shift).binary(u64::unbounded_shl),
        (Shr, U32 | B32) => x.binary(u32::unbounded_shr),
        (Shr, U64 | B64) => x.binary(u64::unbounded_shr),
        (Shr, S32) => x.binary(|a: i32, by: u32| a >> by.min(31)),
        (Shr, S64) => x.binary(|a: i64, by: u32| a >> by.min(63)),
        (Shf { left: true, clamp: false }, _) => {
            x.ternary(|low: u32, high: u32, by: u32| high << (by % 32) | low >> 1 >> (31 - by % 32))
        }
        (Popc, B32) => x.unary(u32::count_ones),
        _ => None,
    }
}

fn float(operator: FloatOp, ty: Type, x: Operands) -> Option<Op> {
    use FloatOp::*;
    match (operator, ty) {
        (Add, F32) => x.binary(|a: f32, b: f32| a + b),
        (Sub, F32) => x.binary(|a: f32, b: f32| a - b),
        (Mul, F32) => x.binary(|a: f32, b: f32| a * b),
        (Div, F32) => x.binary(|a: f32, b: f32| a / b),
        (Fma, F32) => x.ternary(f32::mul_add),
        (Rcp, F32) => x.unary(f32::recip),
        (Sqrt, F32) => x.unary(f32::sqrt),
        (Neg, F32) => x.unary(|a: f32| -a),
        (Abs, F32) => x.unary(f32::abs),
        (Min(Extremum::PLAIN), F32) => x.binary(least),
        (Max(Extremum::PLAIN), F32) => x.binary(|a: f32, b: f32| -least(-a, -b)),
        (Add, F64) => x.binary(|a: f64, b: f64| a + b),
        (Sub, F64) => x.binary(|a: f64, b: f64| a - b),
        (Mul, F64) => x.binary(|a: f64, b: f64| a * b),
        (Div, F64) => x.binary(|a: f64, b: f64| a / b),
        (Fma, F64) => x.ternary(f64::mul_add),
        (Rcp, F64) => x.unary(f64::recip),
        (Sqrt, F64) => x.unary(f64::sqrt),
        (Neg, F64) => x.unary(|a: f64| -a),
        (Abs, F64) => x.unary(f64::abs),
        _ => None,
    }
}

/// The instructions with `.ftz.f32`.
fn flushed(operator: FloatOp, x: Operands) -> Option<Op> {
    use FloatOp::*;
    match operator {
        Add => x.binary(|a: Flushed, b: Flushed| Flushed(a.0 + b.0)),
        Sub => x.binary(|a: Flushed, b: Flushed| Flushed(a.0 - b.0)),
        Mul => x.binary(|a: Flushed, b: Flushed| fma_flushed(a, b, Flushed(-0.0))),
        Fma => x.ternary(fma_flushed),
        Neg => x.unary(|a: Flushed| -a.0),
        Min(Extremum::PLAIN) => x.binary(|a: Flushed, b: Flushed| least(a.0, b.0)),
        Max(Extremum::PLAIN) => x.binary(|a: Flushed, b: Flushed| -least(-a.0, -b.0)),
        Approximate(Approximation::Sqrt) => x.unary(|a: Flushed| a.0.sqrt()),
        Approximate(Approximation::Rcp) => x.unary(|a: Flushed| Flushed(a.0.recip())),
        Approximate(Approximation::Ex2) => {
            x.unary(|a: Flushed| Flushed(f64::from(a.0).exp2() as f32))
        }
        _ => None,
    }
}

fn convert(conversion: Conversion, to: Type, from: Type, x: Operands) -> Option<Op> {
    match conversion {
        Conversion::IntegerToInteger { saturates: false } => match (to, from) {
            (S64 | U64, S32) => x.linear(Sum).unary(<i64 as From<i32>>::from),
            (S64 | U64, U32) => x.linear(Sum).unary(<u64 as From<u32>>::from),
            (S32 | U32, S64 | U64) => x.linear(Sum).unary(|a: u64| a as u32),
            (U32, U16) => x.unary(<u32 as From<u16>>::from),
            (U16, U32) => x.unary(|a: u32| a as u16),
            _ => None,
        },
        Conversion::IntegerToFloat(FloatMode::PLAIN) => match (to, from) {
            (F32, S32) => x.unary(|a: i32| a as f32),
            (F32, U32) => x.unary(|a: u32| a as f32),
            (F64, S32) => x.unary(<f64 as From<i32>>::from),
            _ => None,
        },
        Conversion::FloatToInteger { rounding, flush: false } => match (to, from, rounding) {
            (S32, F32, Rounding::Zero) => x.unary(|a: f32| a as i32),
            (S32, F32, Rounding::NearestEven) => x.unary(|a: f32| a.round_ties_even() as i32),
            _ => None,
        },
        Conversion::FloatToFloat { mode, to_whole: None, finite: false } => {
            match (to, from, mode) {
                (F32, F32, SATURATED) => x.unary(|a: f32| if a > 0.0 { a.min(1.0) } else { 0.0 }),
                (Bf16, F32, FloatMode::PLAIN) => x.unary(bf16),
                (Bf16x2, F32, FloatMode::PLAIN) => x.binary(|a, b| bf16(a) << 16 | bf16(b)),
                (F64, F32, FloatMode::PLAIN) => x.unary(<f64 as From<f32>>::from),
                (F32, F64, FloatMode::PLAIN) => x.unary(|a: f64| (a as f32).to_bits()),
                _ => None,
            }
        }
        _ => None,
    }
}
