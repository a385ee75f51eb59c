//! Floating-point arithmetic in half, single and double precision.

use super::softfloat::{Exact, Format, Rounding};
use super::{Formula, Inputs, approximate, element, require};
use crate::ptx::Modifiers;
use crate::ptx::Type::{self, *};

/// The NaN that tensor copies put beyond a tensor's edge. As a factor, it makes `fma.oob` give zero.
const OUT_OF_BOUNDS: u64 = 0x7FF7;

pub fn decode(name: &str, ty: Type, words: &mut Modifiers) -> Option<Formula> {
    let scalar = element(ty);
    let format = Format::of(scalar)?;
    let flush = words.take("ftz");
    let formula = if let Some(accuracy) = words.take_any(&["approx", "full"]) {
        approximate::decode(name, accuracy, scalar, flush)?
    } else {
        require(!flush || matches!(scalar, F16 | F32) || name == "rcp")?;
        match name {
            "abs" | "neg" | "copysign" => sign_operation(name, scalar, format)?,
            "min" | "max" => extremum(name == "max", scalar, format, words)?,
            _ => rounded(name, scalar, flush, words)?,
        }
    };
    let clamp = match name {
        "add" | "sub" | "mul" | "fma" | "mad"
            if matches!(scalar, F16 | F32) && words.take("sat") =>
        {
            Clamp::UnitInterval
        }
        "fma" if scalar.bits() == 16 && words.take("relu") => Clamp::NonNegative,
        _ => Clamp::None,
    };
    Some(flushed_and_clamped(formula, format, flush, clamp).for_each_element_of(ty))
}

/// What `sat` or `relu` does to a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clamp {
    None,
    /// Into the range from +0 to 1, with NaN giving +0.
    UnitInterval,
    /// To +0 or more, with NaN staying NaN.
    NonNegative,
}

impl Clamp {
    pub fn apply(self, format: Format, bits: u64) -> u64 {
        let (nan, negative) = (format.is_nan(bits), bits & format.sign_bit() != 0);
        match self {
            Self::UnitInterval if nan || negative => 0,
            Self::UnitInterval => bits.min(format.one()),
            Self::NonNegative if negative && !nan => 0,
            Self::NonNegative | Self::None => bits,
        }
    }
}

fn flushed_and_clamped(plain: Formula, format: Format, flush: bool, clamp: Clamp) -> Formula {
    if !flush && clamp == Clamp::None {
        return plain;
    }
    Formula::new(plain.results[0], &plain.sources, move |inputs| {
        let [result, _] = (plain.evaluate)(inputs.map(|bits| format.flush_if(flush, bits)));
        clamp.apply(format, format.flush_if(flush, result))
    })
}

fn sign_operation(name: &str, ty: Type, format: Format) -> Option<Formula> {
    let sign = format.sign_bit();
    Some(match name {
        "abs" | "neg" => {
            let (cleared, flipped) = if name == "abs" { (sign, 0) } else { (0, sign) };
            Formula::new(ty, &[ty], move |[a, ..]| {
                if format.is_nan(a) { format.propagate(a) } else { a & !cleared ^ flipped }
            })
        }
        _ if ty.bits() == 16 => return None,
        _ => Formula::new(ty, &[ty; 2], move |[a, b, ..]| a & sign | b & !sign),
    })
}

fn extremum(greatest: bool, ty: Type, format: Format, words: &mut Modifiers) -> Option<Formula> {
    let (keeps_nan, xor_sign) = (words.take("NaN"), words.take("xorsign"));
    require(xor_sign == words.take("abs") && (ty != F64 || !(keeps_nan || xor_sign)))?;
    let sign = if xor_sign { format.sign_bit() } else { 0 };
    Some(Formula::new(ty, &[ty; 2], move |[a, b, ..]| {
        let either_nan = format.is_nan(a) || format.is_nan(b);
        let chosen = pick(greatest, format, a & !sign, b & !sign);
        match format.is_nan(chosen) || keeps_nan && either_nan {
            true => format.propagate(chosen),
            false => chosen | (a ^ b) & sign,
        }
    }))
}

/// The greater or lesser of two numbers. -0 is less than +0, and a number is preferred to NaN.
pub fn pick(greatest: bool, format: Format, a: u64, b: u64) -> u64 {
    match (format.is_nan(a), format.is_nan(b)) {
        (true, true) => format.propagate(b),
        (true, false) => b,
        (false, true) => a,
        _ if format.value(a).total_cmp(&format.value(b)).is_gt() == greatest => a,
        _ => b,
    }
}

/// An operation that IEEE 754 defines exactly.
#[derive(Clone, Copy)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    MultiplyAdd,
    Divide,
    Reciprocal,
    SquareRoot,
}

/// The host's own arithmetic, which rounds to nearest, in either of its precisions.
macro_rules! on_host {
    ($operation:expr, $operands:expr) => {{
        let [a, b, c] = $operands;
        match $operation {
            Operation::Add => a + b,
            Operation::Subtract => a - b,
            Operation::Multiply => a * b,
            Operation::MultiplyAdd => a.mul_add(b, c),
            Operation::Divide => a / b,
            Operation::Reciprocal => a.recip(),
            Operation::SquareRoot => a.sqrt(),
        }
    }};
}

impl Operation {
    fn exact(self, [a, b, c]: [f64; 3], rounding: Rounding) -> Exact {
        match self {
            Self::Add => Exact::of(a).plus(b, rounding),
            Self::Subtract => Exact::of(a).plus(-b, rounding),
            Self::Multiply => Exact::product(a, b),
            Self::MultiplyAdd => Exact::product(a, b).plus(c, rounding),
            Self::Divide => Exact::quotient(a, b),
            Self::Reciprocal => Exact::quotient(1.0, a),
            Self::SquareRoot => Exact::square_root(a),
        }
    }
}

fn rounded(name: &str, ty: Type, flush: bool, words: &mut Modifiers) -> Option<Formula> {
    let format = Format::of(ty)?;
    let half = ty.bits() == 16;
    let (operation, operands) = match name {
        "add" => (Operation::Add, 2),
        "sub" => (Operation::Subtract, 2),
        "mul" => (Operation::Multiply, 2),
        "fma" => (Operation::MultiplyAdd, 3),
        _ if half => return None,
        "mad" => (Operation::MultiplyAdd, 3),
        "div" => (Operation::Divide, 2),
        "rcp" => (Operation::Reciprocal, 1),
        "sqrt" => (Operation::SquareRoot, 1),
        _ => return None,
    };
    let default = matches!(name, "add" | "sub" | "mul").then_some(Rounding::NearestEven);
    let rounding = Rounding::take(words).or(default)?;
    require(!half || rounding == Rounding::NearestEven)?;
    let in_software = move |[a, b, c, ..]: Inputs| {
        let exact = operation.exact([a, b, c].map(|bits| format.value(bits)), rounding);
        format.round_flushing_if(flush, exact, rounding)
    };
    let sources = &vec![ty; operands];
    Some(match (ty, rounding) {
        (F32, Rounding::NearestEven) => Formula::new(ty, sources, move |inputs @ [a, b, c, ..]| {
            let result = on_host!(operation, [a, b, c].map(|bits| f32::from_bits(bits as u32)));
            let host_may_differ = result.is_nan() || result.abs() == f32::MIN_POSITIVE;
            if host_may_differ { in_software(inputs) } else { result.to_bits().into() }
        }),
        (F64, Rounding::NearestEven) => Formula::new(ty, sources, move |[a, b, c, ..]| {
            on_host!(operation, [a, b, c].map(f64::from_bits)).to_bits()
        }),
        _ if half && operands == 3 && words.take("oob") => {
            Formula::new(ty, sources, move |inputs @ [a, b, ..]| {
                let outside = |factor| factor & !format.sign_bit() == OUT_OF_BOUNDS;
                if outside(a) || outside(b) { 0 } else { in_software(inputs) }
            })
        }
        _ => Formula::new(ty, sources, in_software),
    })
}
