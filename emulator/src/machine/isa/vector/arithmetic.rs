//! Arithmetic on whole rows.

use super::Simd;
use super::lane::{Flushed, Lane, fma_downwards, fma_flushed, least, quotient};
use crate::machine::program::Op;
use crate::machine::registers::{LANES, Predicate, Register, Word, mask_where};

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
        "div.s32" => x.binary(|a: i32, b: i32| if b == 0 { !0 } else { quotient(a, b) }),
        "div.u32" => x.binary(|a: u32, b: u32| if b == 0 { !0 } else { quotient(a, b) }),
        "rem.s32" => x.binary(|a: i32, b: i32| {
            if b == 0 { !0 } else { a.wrapping_sub(b.wrapping_mul(quotient(a, b) as i32)) }
        }),
        "rem.u32" => {
            x.binary(
                |a: u32, b: u32| {
                    if b == 0 { !0 } else { a.wrapping_sub(b.wrapping_mul(quotient(a, b))) }
                },
            )
        }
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

#[derive(Clone, Copy)]
struct Operands<'a> {
    simd: Simd,
    result: Register,
    sources: &'a [Register],
}

fn predicate(register: Register) -> Option<Predicate> {
    if let Register::Predicate(predicate) = register { Some(predicate) } else { None }
}

impl Operands<'_> {
    fn unary<A: Lane, D: Lane>(self, f: impl Fn(A) -> D + Send + Sync + 'static) -> Option<Op> {
        let sources = &[*self.sources.first()?; 3];
        Operands { sources, ..self }.ternary(
            #[inline(always)]
            move |a: A, _: A, _: A| f(a),
        )
    }

    fn binary<A: Lane, B: Lane, D: Lane>(
        self,
        f: impl Fn(A, B) -> D + Send + Sync + 'static,
    ) -> Option<Op> {
        let &[a, b] = self.sources else { return None };
        Operands { sources: &[a, b, b], ..self }.ternary(
            #[inline(always)]
            move |a: A, b: B, _: B| f(a, b),
        )
    }

    fn ternary<A: Lane, B: Lane, C: Lane, D: Lane>(
        self,
        f: impl Fn(A, B, C) -> D + Send + Sync + 'static,
    ) -> Option<Op> {
        let &[a, b, c] = self.sources else { return None };
        let (a, b, c, d) = (
            A::Word::index(a)?,
            B::Word::index(b)?,
            C::Word::index(c)?,
            D::Word::index(self.result)?,
        );
        Some(self.simd.compile(
            #[inline(always)]
            move |cx, mask| {
                let registers = &mut cx.warp.registers;
                let (a, b, c) = (registers.row(a), registers.row(b), registers.row(c));
                let mut results = [D::Word::default(); LANES];
                for lane in 0..LANES {
                    results[lane] = f(A::read(a[lane]), B::read(b[lane]), C::read(c[lane])).write();
                }
                registers.set_row(d, mask, results);
                Ok(())
            },
        ))
    }

    fn select<W: Word>(self) -> Option<Op> {
        let &[a, b, choice] = self.sources else { return None };
        let (a, b, choice, d) =
            (W::index(a)?, W::index(b)?, predicate(choice)?, W::index(self.result)?);
        Some(self.simd.compile(
            #[inline(always)]
            move |cx, mask| {
                let registers = &mut cx.warp.registers;
                let (a, mut results, choice) =
                    (registers.row(a), *registers.row(b), registers.test(choice));
                for lane in 0..LANES {
                    results[lane] = W::blend(choice & 1 << lane != 0, a[lane], results[lane]);
                }
                registers.set_row(d, mask, results);
                Ok(())
            },
        ))
    }

    /// A function of one or two predicates.
    fn logic(self, f: fn(u32, u32) -> u32) -> Option<Op> {
        let (a, b, d) = (
            predicate(*self.sources.first()?)?,
            predicate(*self.sources.last()?)?,
            predicate(self.result)?,
        );
        Some(Box::new(move |cx, mask| {
            let registers = &mut cx.warp.registers;
            registers.set_predicate(d, mask, f(registers.test(a), registers.test(b)));
            Ok(())
        }))
    }

    fn setp(self, relation: &str, ty: &str) -> Option<Op> {
        match ty {
            "u16" => self.compare::<u16>(relation, false),
            "s16" if matches!(relation, "eq" | "ne") => self.compare::<u16>(relation, false),
            "u32" | "b32" => self.compare::<u32>(relation, false),
            "s32" => self.compare::<i32>(relation, false),
            "u64" | "b64" => self.compare::<u64>(relation, false),
            "s64" => self.compare::<i64>(relation, false),
            "f32" => self.compare::<f32>(relation, true),
            "f64" => self.compare::<f64>(relation, true),
            _ => None,
        }
    }

    /// Swapping the sources and negating the result make every relation out of three.
    fn compare<T: Lane + PartialOrd>(self, relation: &str, is_float: bool) -> Option<Op> {
        let &[a, b] = self.sources else { return None };
        let (a, b, holds) = (T::Word::index(a)?, T::Word::index(b)?, predicate(self.result)?);
        let (a, b, result) = match relation {
            "eq" | "lt" | "le" => (a, b, holds),
            "gt" | "ge" => (b, a, holds),
            "neu" | "geu" | "gtu" => (a, b, holds.negated()),
            "leu" | "ltu" => (b, a, holds.negated()),
            "ne" if !is_float => (a, b, holds.negated()),
            _ => return None,
        };
        Some(match relation {
            "eq" | "ne" | "neu" => self.test(a, b, result, |a: T, b: T| a == b),
            "lt" | "gt" | "geu" | "leu" => self.test(a, b, result, |a: T, b: T| a < b),
            _ => self.test(a, b, result, |a: T, b: T| a <= b),
        })
    }

    fn test<T: Lane>(
        self,
        a: u32,
        b: u32,
        result: Predicate,
        f: impl Fn(T, T) -> bool + Send + Sync + 'static,
    ) -> Op {
        self.simd.compile(
            #[inline(always)]
            move |cx, mask| {
                let registers = &mut cx.warp.registers;
                let (a, b) = (registers.row(a), registers.row(b));
                let holds = mask_where(
                    #[inline(always)]
                    |lane| f(T::read(a[lane]), T::read(b[lane])),
                );
                registers.set_predicate(result, mask, holds);
                Ok(())
            },
        )
    }
}
