//! Makes a loop over whole rows out of what one lane computes.

use super::Simd;
use super::lane::Lane;
use crate::isa::Relation;
use crate::ptx::Type::{self, *};
use crate::registers::{FULL, LANES, Predicate, Ramp, Register, Word, mask_where};
use crate::run::Op;

/// The registers of one instruction. Each method gives `None` if they are not of the kinds it needs.
#[derive(Clone, Copy)]
pub struct Operands<'a, L = Nonlinear> {
    pub simd: Simd,
    pub result: Register,
    pub sources: &'a [Register],
    pub _linearity: L,
}

/// Says when an instruction makes a [`Ramp`] of ramps, from which of its sources are uniform.
pub trait Linearity: Copy {
    fn holds(is_uniform: [bool; 3]) -> bool;
}

macro_rules! linearities {
    ($($(#[$doc:meta])* $name:ident: $sources:pat => $holds:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name;

        impl Linearity for $name {
            #[inline(always)]
            fn holds($sources: [bool; 3]) -> bool {
                $holds
            }
        }
    )*};
}

linearities! {
    Nonlinear: [a, b, c] => a & b & c;
    /// Or a difference, or a copy.
    Sum: _ => true;
    /// Of the first two sources, perhaps plus the third.
    Product: [a, b, _] => a | b;
    /// To the left.
    Shift: [_, by, _] => by;
}

fn predicate(register: Register) -> Option<Predicate> {
    if let Register::Predicate(predicate) = register { Some(predicate) } else { None }
}

impl<'a, L: Linearity> Operands<'a, L> {
    pub fn linear<M>(self, linearity: M) -> Operands<'a, M> {
        Operands {
            simd: self.simd,
            result: self.result,
            sources: self.sources,
            _linearity: linearity,
        }
    }

    pub fn unary<A: Lane, D: Lane>(self, f: impl Fn(A) -> D + Send + Sync + 'static) -> Option<Op> {
        self.apply::<1, _, _, _, _>(
            #[inline(always)]
            move |a: A, _: A, _: A| f(a),
        )
    }

    pub fn binary<A: Lane, B: Lane, D: Lane>(
        self,
        f: impl Fn(A, B) -> D + Send + Sync + 'static,
    ) -> Option<Op> {
        self.apply::<2, _, _, _, _>(
            #[inline(always)]
            move |a: A, b: B, _: B| f(a, b),
        )
    }

    pub fn ternary<A: Lane, B: Lane, C: Lane, D: Lane>(
        self,
        f: impl Fn(A, B, C) -> D + Send + Sync + 'static,
    ) -> Option<Op> {
        self.apply::<3, _, _, _, _>(f)
    }

    /// An instruction with `N` sources. The last stands in for those that it lacks.
    fn apply<const N: usize, A: Lane, B: Lane, C: Lane, D: Lane>(
        self,
        f: impl Fn(A, B, C) -> D + Send + Sync + 'static,
    ) -> Option<Op> {
        let sources: [_; N] = self.sources.try_into().ok()?;
        let source = |index: usize| sources[index.min(N - 1)];
        let rows =
            [A::Word::index(source(0))?, B::Word::index(source(1))?, C::Word::index(source(2))?];
        let d = D::Word::index(self.result)?;
        Some(self.simd.compile(
            #[inline(always)]
            move |cx, mask| {
                let (a, b, c) = (rows[0], rows[1.min(N - 1)], rows[N - 1]);
                let registers = &mut cx.warp.registers;
                if mask == FULL
                    && let Some(a) = registers.ramp::<A::Word>(a)
                    && let Some(b) = registers.ramp::<B::Word>(b)
                    && let Some(c) = registers.ramp::<C::Word>(c)
                    && L::holds([a.is_uniform(), b.is_uniform(), c.is_uniform()])
                    // Values that have wrapped round make no ramp in a wider type.
                    && (size_of::<A>() >= size_of::<D>() || a.is_ordered() && b.is_ordered())
                {
                    let at =
                        |i: usize| f(A::read(a.0[i]), B::read(b.0[i]), C::read(c.0[i])).write();
                    registers.set_ramp(
                        d,
                        Ramp(if L::holds([false, true, true]) {
                            [at(0), at(1), at(2)]
                        } else {
                            [at(0); 3]
                        }),
                    );
                    return Ok(());
                }
                registers.write_out::<A::Word>(a);
                if N > 1 {
                    registers.write_out::<B::Word>(b);
                }
                if N > 2 {
                    registers.write_out::<C::Word>(c);
                }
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

    pub fn select<W: Word>(self) -> Option<Op> {
        let &[a, b, choice] = self.sources else { return None };
        let (a, b, choice, d) =
            (W::index(a)?, W::index(b)?, predicate(choice)?, W::index(self.result)?);
        Some(self.simd.compile(
            #[inline(always)]
            move |cx, mask| {
                let registers = &mut cx.warp.registers;
                let (choice, mut results) = (registers.test(choice), *registers.values(b));
                let a = registers.values(a);
                for lane in 0..LANES {
                    results[lane] = W::blend(choice & 1 << lane != 0, a[lane], results[lane]);
                }
                registers.set_row(d, mask, results);
                Ok(())
            },
        ))
    }

    /// A function of one or two predicates.
    pub fn logic(self, f: fn(u32, u32) -> u32) -> Option<Op> {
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

    pub fn setp(self, relation: Relation, ty: Type) -> Option<Op> {
        // Integers are never unordered, so `ne` may as well be the opposite of `eq`.
        let is_ne = relation.less && relation.greater;
        let relation = Relation {
            unordered: if ty.is_float() { relation.unordered } else { is_ne },
            ..relation
        };
        match ty {
            U16 | B16 => self.compare::<u16>(relation),
            S16 if relation.less == relation.greater => self.compare::<u16>(relation),
            U32 | B32 => self.compare::<u32>(relation),
            S32 => self.compare::<i32>(relation),
            U64 | B64 => self.compare::<u64>(relation),
            S64 => self.compare::<i64>(relation),
            F32 => self.compare::<f32>(relation),
            F64 => self.compare::<f64>(relation),
            _ => None,
        }
    }

    /// Swapping the sources and negating the result make most relations out of three.
    fn compare<T: Lane + PartialOrd>(self, relation: Relation) -> Option<Op> {
        let &[a, b] = self.sources else { return None };
        let (a, b, result) = (T::Word::index(a)?, T::Word::index(b)?, predicate(self.result)?);
        let Relation { less, equal, greater, unordered: negates } = relation;
        let (less, equal, greater) = (less ^ negates, equal ^ negates, greater ^ negates);
        let result = if negates { result.negated() } else { result };
        let (a, b) = if greater { (b, a) } else { (a, b) };
        match (less, equal, greater) {
            (false, true, false) => Some(self.test(a, b, result, |a: T, b: T| a == b)),
            _ if less == greater => None,
            (_, false, _) => Some(self.test(a, b, result, |a: T, b: T| a < b)),
            (_, true, _) => Some(self.test(a, b, result, |a: T, b: T| a <= b)),
        }
    }

    fn test<T: Lane + PartialOrd>(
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
                if let Some(a) = registers.ramp(a)
                    && let Some(b) = registers.ramp(b)
                    && compare_alike::<T>(a, b)
                {
                    let holds = f(T::read(a.at(0)), T::read(b.at(0)));
                    registers.set_predicate(result, mask, if holds { FULL } else { 0 });
                    return Ok(());
                }
                registers.write_out::<T::Word>(a);
                registers.write_out::<T::Word>(b);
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

/// Whether any comparison of the two certainly comes out the same in all lanes.
#[inline(always)]
fn compare_alike<T: Lane + PartialOrd>(a: Ramp<T::Word>, b: Ramp<T::Word>) -> bool {
    let is_below = |a: Ramp<_>, b: Ramp<_>| T::read(a.at(LANES - 1)) < T::read(b.at(0));
    a.is_uniform() && b.is_uniform()
        || T::IS_WHOLE_WORD
            && a.is_ordered()
            && b.is_ordered()
            && (is_below(a, b) || is_below(b, a))
}
