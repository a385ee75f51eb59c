//! The arithmetic instructions that have a fast form.

use super::Simd;
use super::lane::{Flushed, fma_downwards, fma_flushed, least, quotient, remainder};
use super::rows::Operands;
use crate::program::Op;
use crate::registers::Register;

/// A fast form of `opcode`, if there is one for these registers.
pub fn arithmetic(opcode: &str, results: &[Register], sources: &[Register]) -> Option<Op> {
    let &[result] = results else { return None };
    let x = Operands { simd: Simd::detect()?, result, sources };
    if let Some((relation, ty)) = opcode.strip_prefix("setp.").and_then(|rest| rest.split_once('.'))
    {
        return x.setp(relation, ty);
    }
    match opcode {
        "add.s32" | "add.u32" | "add.s16" | "add.u16" => x.binary(u32::wrapping_add),
        "add.s64" | "add.u64" => x.binary(u64::wrapping_add),
        "sub.s32" | "sub.u32" | "sub.s16" => x.binary(u32::wrapping_sub),
        "sub.s64" | "sub.u64" => x.binary(u64::wrapping_sub),
        "neg.s32" => x.unary(u32::wrapping_neg),
        "neg.s64" => x.unary(u64::wrapping_neg),
        "abs.s32" => x.unary(i32::wrapping_abs),
        "mul.lo.s32" | "mul.lo.u32" | "mul.lo.s16" => x.binary(u32::wrapping_mul),
        "mul.lo.s64" | "mul.lo.u64" => x.binary(u64::wrapping_mul),
        "mul.wide.s32" => x.binary(|a: i32, b: i32| i64::from(a) * i64::from(b)),
        "mul.wide.u32" => x.binary(|a: u32, b: u32| u64::from(a) * u64::from(b)),
        "mul.hi.s32" => x.binary(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        "mul.hi.u32" => x.binary(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        "mad.lo.s32" | "mad.lo.u32" => {
            x.ternary(|a: u32, b: u32, c: u32| a.wrapping_mul(b).wrapping_add(c))
        }
        "mad.lo.s64" | "mad.lo.u64" => {
            x.ternary(|a: u64, b: u64, c: u64| a.wrapping_mul(b).wrapping_add(c))
        }
        "mad.wide.s32" => {
            x.ternary(|a: i32, b: i32, c: i64| c.wrapping_add(i64::from(a) * i64::from(b)))
        }
        "mad.wide.u32" => {
            x.ternary(|a: u32, b: u32, c: u64| c.wrapping_add(u64::from(a) * u64::from(b)))
        }
        "mul.hi.u64" => x.binary(|a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 64) as u64),
        "div.s32" => x.binary(quotient::<i32>),
        "div.u32" => x.binary(quotient::<u32>),
        "rem.s32" => x.binary(remainder::<i32>),
        "rem.u32" => x.binary(remainder::<u32>),
        "div.u64" => x.binary(|a: u64, b: u64| a.checked_div(b).unwrap_or(!0)),
        "rem.u64" => x.binary(|a: u64, b: u64| a.checked_rem(b).unwrap_or(!0)),
        "popc.b32" => x.unary(u32::count_ones),
        "min.u64" => x.binary(u64::min),
        "min.s32" => x.binary(i32::min),
        "max.s32" => x.binary(i32::max),
        "min.u32" => x.binary(u32::min),
        "max.u32" => x.binary(u32::max),

        "and.b32" | "and.b16" => x.binary(|a: u32, b: u32| a & b),
        "and.b64" => x.binary(|a: u64, b: u64| a & b),
        "or.b32" | "or.b16" => x.binary(|a: u32, b: u32| a | b),
        "or.b64" => x.binary(|a: u64, b: u64| a | b),
        "xor.b32" | "xor.b16" => x.binary(|a: u32, b: u32| a ^ b),
        "xor.b64" => x.binary(|a: u64, b: u64| a ^ b),
        "not.b32" => x.unary(|a: u32| !a),
        "shl.b32" => x.binary(u32::unbounded_shl),
        "shl.b64" => x.binary(u64::unbounded_shl),
        "shr.u32" => x.binary(u32::unbounded_shr),
        "shr.u64" => x.binary(u64::unbounded_shr),
        "shr.s32" => x.binary(|a: i32, by: u32| a >> by.min(31)),
        "shr.s64" => x.binary(|a: i64, by: u32| a >> by.min(63)),
        "shf.l.wrap.b32" => {
            x.ternary(|low: u32, high: u32, by: u32| high << (by % 32) | low >> 1 >> (31 - by % 32))
        }
        "and.pred" => x.logic(|a, b| a & b),
        "or.pred" => x.logic(|a, b| a | b),
        "xor.pred" => x.logic(|a, b| a ^ b),
        "not.pred" => x.logic(|a, _| !a),
        "selp.b32" | "selp.u32" | "selp.s32" | "selp.f32" | "selp.b16" | "selp.u16" => {
            x.select::<u32>()
        }
        "selp.b64" | "selp.u64" | "selp.s64" | "selp.f64" => x.select::<u64>(),

        "add.f32" | "add.rn.f32" => x.binary(|a: f32, b: f32| a + b),
        "sub.f32" | "sub.rn.f32" => x.binary(|a: f32, b: f32| a - b),
        "mul.f32" | "mul.rn.f32" => x.binary(|a: f32, b: f32| a * b),
        "div.rn.f32" => x.binary(|a: f32, b: f32| a / b),
        "fma.rn.f32" => x.ternary(f32::mul_add),
        "rcp.rn.f32" => x.unary(f32::recip),
        "sqrt.rn.f32" => x.unary(f32::sqrt),
        "neg.f32" => x.unary(|a: f32| -a),
        "abs.f32" => x.unary(f32::abs),
        "min.f32" => x.binary(least),
        "max.f32" => x.binary(|a: f32, b: f32| -least(-a, -b)),
        "fma.rm.f32" => x.ternary(fma_downwards),
        "add.ftz.f32" => x.binary(|a: Flushed, b: Flushed| Flushed(a.0 + b.0)),
        "sub.ftz.f32" => x.binary(|a: Flushed, b: Flushed| Flushed(a.0 - b.0)),
        "mul.ftz.f32" => x.binary(|a: Flushed, b: Flushed| fma_flushed(a, b, Flushed(-0.0))),
        "fma.rn.ftz.f32" => x.ternary(fma_flushed),
        "neg.ftz.f32" => x.unary(|a: Flushed| -a.0),
        "min.ftz.f32" => x.binary(|a: Flushed, b: Flushed| least(a.0, b.0)),
        "max.ftz.f32" => x.binary(|a: Flushed, b: Flushed| -least(-a.0, -b.0)),
        "sqrt.approx.ftz.f32" => x.unary(|a: Flushed| a.0.sqrt()),
        "rcp.approx.ftz.f32" => x.unary(|a: Flushed| Flushed(a.0.recip())),
        "ex2.approx.ftz.f32" => x.unary(|a: Flushed| Flushed(f64::from(a.0).exp2() as f32)),
        "add.f64" | "add.rn.f64" => x.binary(|a: f64, b: f64| a + b),
        "sub.f64" | "sub.rn.f64" => x.binary(|a: f64, b: f64| a - b),
        "mul.f64" | "mul.rn.f64" => x.binary(|a: f64, b: f64| a * b),
        "div.rn.f64" => x.binary(|a: f64, b: f64| a / b),
        "fma.rn.f64" => x.ternary(f64::mul_add),
        "rcp.rn.f64" => x.unary(f64::recip),
        "neg.f64" => x.unary(|a: f64| -a),
        "abs.f64" => x.unary(f64::abs),
        "sqrt.rn.f64" => x.unary(f64::sqrt),

        "cvt.s64.s32" => x.unary(<i64 as From<i32>>::from),
        "cvt.u64.u32" => x.unary(<u64 as From<u32>>::from),
        "cvt.u32.u64" => x.unary(|a: u64| a as u32),
        "cvt.u32.u16" => x.unary(<u32 as From<u16>>::from),
        "cvt.u16.u32" => x.unary(|a: u32| a as u16),
        "cvt.rn.f32.s32" => x.unary(|a: i32| a as f32),
        "cvt.rn.f32.u32" => x.unary(|a: u32| a as f32),
        "cvt.rn.f64.s32" => x.unary(<f64 as From<i32>>::from),
        "cvt.sat.f32.f32" => x.unary(|a: f32| if a > 0.0 { a.min(1.0) } else { 0.0 }),
        "cvt.f64.f32" => x.unary(<f64 as From<f32>>::from),
        "cvt.rn.f32.f64" => x.unary(|a: f64| (a as f32).to_bits()),
        "cvt.rzi.s32.f32" => x.unary(|a: f32| a as i32),
        "cvt.rni.s32.f32" => x.unary(|a: f32| a.round_ties_even() as i32),
        _ => None,
    }
}

/// A move between registers of one kind.
pub fn copy(result: Register, source: Register) -> Option<Op> {
    let x = Operands { simd: Simd::detect()?, result, sources: &[source] };
    x.unary(|a: u32| a).or_else(|| x.unary(|a: u64| a)).or_else(|| x.logic(|a, _| a))
}
