//! The exact meaning of each instruction that only computes on registers.
//!
//! Nothing here knows of warps or memory. An instruction is turned once into a [`Formula`], which
//! the executor evaluates for each thread. Where the PTX ISA leaves a result open, it is the H100's.

mod approximate;
mod atomic;
mod bits;
mod compare;
mod convert;
mod float;
mod integer;
mod matrix;
mod softfloat;
#[cfg(test)]
mod tests;
pub mod texture;
mod video;

pub use atomic::{Update, update};
pub use matrix::multiply;
pub use softfloat::Format;

use crate::isa::{Arithmetic, Operator};
use crate::ptx::Type;

/// Source operands in order, each zero-extended from the width of its type.
pub type Inputs = [u64; 5];

/// Where a formula that reads the carry flag finds it among its inputs.
pub const CARRY: usize = 4;

/// Computes an instruction's results. Their bits beyond the width of their type mean nothing. The
/// new carry flag counts as a second result.
pub type Formula = Box<dyn Fn(Inputs) -> [u64; 2] + Send + Sync>;

pub fn formula(Arithmetic { operator, sources, results }: &Arithmetic) -> Formula {
    let (result, source) = (results[0], sources[0]);
    match *operator {
        Operator::Integer(operator) => {
            for_each_element(source, integer::formula(operator, sources))
        }
        Operator::Bits(operator) => bits::formula(operator, source),
        Operator::Float(operator, mode) => {
            for_each_element(source, float::formula(operator, mode, source.element()))
        }
        Operator::Compare(operator) => compare::formula(operator, result, sources),
        Operator::Convert(conversion) => convert::formula(conversion, result, source),
        Operator::Video(ref video) => video::formula(video),
    }
}

/// A formula with one result.
fn single(evaluate: impl Fn(Inputs) -> u64 + Send + Sync + 'static) -> Formula {
    Box::new(move |inputs| [evaluate(inputs), 0])
}

/// Makes a formula for one element of `ty` work on both elements, if `ty` is a pair.
fn for_each_element(ty: Type, formula: Formula) -> Formula {
    if !ty.is_pair() {
        return formula;
    }
    single(move |inputs| {
        let half = |index| formula(inputs.map(|x| part(x, 16, index)))[0] & mask(16);
        half(1) << 16 | half(0)
    })
}

/// The lowest `bits` bits set, from none to all 64.
fn mask(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}

/// Part number `index` of a register that is divided into parts of `bits` bits.
fn part(register: u64, bits: u32, index: u32) -> u64 {
    register >> (bits * index) & mask(bits)
}

/// How to read the low bits of a register as a whole number.
#[derive(Clone, Copy)]
struct Integer {
    bits: u32,
    signed: bool,
}

impl Integer {
    const S32: Self = Self { bits: 32, signed: true };

    /// Reads `ty` as an integer: signed if it says so, otherwise unsigned.
    fn of(ty: Type) -> Self {
        Self { bits: ty.bits(), signed: ty.is_signed() }
    }

    fn with_bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    fn value(self, register: u64) -> i128 {
        let unused = 64 - self.bits;
        if self.signed {
            ((register << unused) as i64 >> unused).into()
        } else {
            (register << unused >> unused).into()
        }
    }

    /// The value of part number `index` of a register that holds several such integers.
    fn value_at(self, register: u64, index: u32) -> i128 {
        self.value(register >> (self.bits * index))
    }

    /// The nearest value that this kind of integer can hold.
    fn saturate(self, value: i128) -> i128 {
        let greatest = i128::from(mask(self.bits - u32::from(self.signed)));
        value.clamp(if self.signed { !greatest } else { 0 }, greatest)
    }
}
