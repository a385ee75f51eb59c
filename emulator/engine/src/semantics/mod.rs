//! The exact meaning of each instruction that only computes on one thread's registers.
//!
//! Nothing here knows of warps or memory. An opcode is decoded once into a [`Formula`], which the
//! machine evaluates for each thread. Where the PTX ISA leaves a result open, it is the H100's.

mod approximate;
mod atomic;
mod bits;
mod compare;
mod convert;
mod float;
mod integer;
mod softfloat;
#[cfg(test)]
mod tests;
mod video;

pub use atomic::{Atomic, atomic};
pub use softfloat::Format;

use crate::ptx::{Modifiers, Type};

/// Source operands in order, each zero-extended from the width of its type.
pub type Inputs = [u64; 5];

/// Where a formula that reads the carry flag finds it among its inputs.
pub const CARRY: usize = 4;

/// What one instruction computes.
pub struct Formula {
    /// The type of each source operand. Only `lop3.and` and `lop3.or` have five.
    pub sources: Vec<Type>,
    /// The type of the result, and of the one after `|` where the instruction may have it.
    pub results: Vec<Type>,
    /// Whether the last input is the carry flag.
    pub reads_carry: bool,
    /// Whether the second output is the new carry flag.
    pub writes_carry: bool,
    /// Computes the results. Their bits beyond the width of their type mean nothing.
    pub evaluate: Box<dyn Fn(Inputs) -> [u64; 2] + Send + Sync>,
}

/// Whether the instruction is one of those that may negate a register or pick a part of it.
pub fn is_video(name: &str) -> bool {
    name.starts_with('v') && name != "vote"
}

/// Decodes an instruction, or gives `None` if it is unknown or has words that do not apply.
///
/// `selectors` holds the suffix of each operand, destination first: `"b0"` for `%r1.b0`, `""` if
/// there is none, and with a leading `-` if the operand is negated.
pub fn formula(name: &str, mut modifiers: Modifiers, selectors: &[&str]) -> Option<Formula> {
    let words = &mut modifiers;
    let formula = if is_video(name) {
        video::decode(name, words, selectors)?
    } else {
        require(selectors.iter().all(|selector| selector.is_empty()))?;
        match name {
            "cvt" => convert::decode(words)?,
            "set" | "setp" | "selp" | "slct" | "testp" => compare::decode(name, words)?,
            _ => match words.take_type()? {
                ty if ty.is_float() => float::decode(name, ty, words)?,
                ty => bits::decode(name, ty, words).or_else(|| integer::decode(name, ty, words))?,
            },
        }
    };
    modifiers.is_empty().then_some(formula)
}

impl Formula {
    fn new(
        result: Type,
        sources: &[Type],
        evaluate: impl Fn(Inputs) -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self::with_outputs(&[result], sources, Box::new(move |inputs| [evaluate(inputs), 0]))
    }

    fn with_outputs(
        results: &[Type],
        sources: &[Type],
        evaluate: Box<dyn Fn(Inputs) -> [u64; 2] + Send + Sync>,
    ) -> Self {
        let (sources, results) = (sources.to_vec(), results.to_vec());
        Self { sources, results, reads_carry: false, writes_carry: false, evaluate }
    }

    /// Makes a formula for one element of `ty` work on both elements, if `ty` is a pair.
    fn for_each_element_of(self, ty: Type) -> Self {
        if element(ty) == ty {
            return self;
        }
        Self::new(ty, &vec![ty; self.sources.len()], move |inputs| {
            let half = |index| (self.evaluate)(inputs.map(|x| part(x, 16, index)))[0] & mask(16);
            half(1) << 16 | half(0)
        })
    }
}

/// The type of each half of a 32-bit pair; any other type is its own element.
fn element(ty: Type) -> Type {
    match ty {
        Type::U16x2 => Type::U16,
        Type::S16x2 => Type::S16,
        Type::F16x2 => Type::F16,
        Type::Bf16x2 => Type::Bf16,
        _ => ty,
    }
}

/// Refuses the instruction being decoded unless `condition` holds.
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Takes the first word that `table` lists, and gives its meaning.
fn take_from<T: Copy>(words: &mut Modifiers, table: &[(&str, T)]) -> Option<T> {
    words.take_with(|word| table.iter().find(|entry| entry.0 == word).map(|entry| entry.1))
}

/// Takes `clamp` or `wrap`, and says whether it was `clamp`.
fn take_clamp(words: &mut Modifiers) -> Option<bool> {
    take_from(words, &[("clamp", true), ("wrap", false)])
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
