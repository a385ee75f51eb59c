//! The SIMD executor: the commonest instructions again, as loops over whole rows that the
//! compiler vectorises.
//!
//! Nothing depends on these but speed: whatever they decline runs lane by lane. The conformance
//! tests hold both ways to the results of an H100.

mod arithmetic;
mod atomic;
mod fused;
mod lane;
mod rows;
mod slots;
mod survey;
mod surveyed;
mod surveyor;
#[cfg(test)]
mod tests;
mod transfer;

pub use fused::Fused;
use rows::{Nonlinear, Operands};
use slots::{Slots, SurveyUse};
pub use survey::{SURVEYS, Survey};
use surveyed::Surveyed;

use super::{Context, Op};
use crate::program::{BasicBlock, Location, Operation, Step};
use crate::registers::Mask;

/// Makes the fast forms of one basic block's steps.
pub struct Vectoriser {
    simd: Simd,
    slots: Slots,
    /// The survey that each step so far uses.
    surveys: Vec<Option<SurveyUse>>,
}

impl Vectoriser {
    /// `None` if the processor lacks the instructions.
    pub fn new() -> Option<Self> {
        Some(Self { simd: Simd::detect()?, slots: Slots::default(), surveys: Vec::new() })
    }

    /// A fast form of the block's next step, if it has one. It may fall back on the `general` form
    /// as it runs.
    pub fn next(&mut self, block: &BasicBlock, general: impl Fn() -> Op) -> Option<Op> {
        let index = self.surveys.len();
        self.surveys.push(None);
        let op = self.prepare(&block.steps[index], general);
        self.slots.forget(&block.uses[index].writes);
        op
    }

    fn prepare(&mut self, step: &Step, general: impl Fn() -> Op) -> Option<Op> {
        let simd = self.simd;
        let operands = |result, sources| Operands { simd, result, sources, _linearity: Nonlinear };
        let mut surveyed = |location: &Location| {
            let survey = self.slots.assign(step.guard, location)?;
            *self.surveys.last_mut()? = Some(survey);
            Some(Surveyed::new(simd, location, survey, general()))
        };
        match &step.operation {
            Operation::Compute { arithmetic, results, sources } if let &[result] = &results[..] => {
                arithmetic::prepare(arithmetic, operands(result, sources))
            }
            Operation::Move { results, sources } if let &[result] = &results[..] => {
                arithmetic::copy(operands(result, sources))
            }
            Operation::Load { location, results: rows, .. }
            | Operation::Store { location, sources: rows } => {
                let prepare = transfer::preparer(location.access, rows)?;
                Some(prepare(simd, surveyed(location)?, rows))
            }
            Operation::Atomic(it) if atomic::suits(it) => {
                Some(atomic::prepare(simd, it, surveyed(&it.location)?))
            }
            _ => None,
        }
    }

    /// One op for several steps from `start` on, if they have one. All must have been prepared.
    pub fn fuse(&self, block: &BasicBlock, start: usize) -> Option<Fused> {
        fused::fuse(self.simd, block, &self.surveys, start)
    }
}

/// Says that the host's memory at `address` may be used soon.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch(address: u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every such processor has the instruction, and it does nothing with a bad address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address as *const i8);
    }
}

/// Proof that the processor has the vector instructions that [`Simd::compile`] uses.
#[derive(Clone, Copy)]
struct Simd(());

#[cfg(target_arch = "x86_64")]
impl Simd {
    fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi2");
        has_all.then_some(Self(()))
    }

    /// Wraps `work`, which must be `#[inline(always)]`, in a closure that is compiled for AVX2.
    fn compile<T>(self, work: impl Fn(&mut Context, Mask) -> T + Send + Sync + 'static) -> Op<T> {
        #[target_feature(enable = "avx2,fma,bmi2")]
        fn wrap<T>(work: impl Fn(&mut Context, Mask) -> T + Send + Sync + 'static) -> Op<T> {
            Box::new(move |cx, mask| work(cx, mask))
        }
        // SAFETY: `self` exists only where `detect` found these features.
        unsafe { wrap(work) }
    }
}

/// Other processors have their vector instructions in the baseline.
#[cfg(not(target_arch = "x86_64"))]
impl Simd {
    fn detect() -> Option<Self> {
        Some(Self(()))
    }

    fn compile<T>(self, work: impl Fn(&mut Context, Mask) -> T + Send + Sync + 'static) -> Op<T> {
        Box::new(work)
    }
}
