//! Floating-point arithmetic in half, single and double precision.

use super::softfloat::{Exact, Format};
use super::{Formula, Inputs, approximate, single};
use crate::isa::{Clamp, Extremum, FloatMode, FloatOp, Rounding};
use crate::ptx::Type;
use crate::tensor_map::OUT_OF_BOUNDS;

pub fn formula(operator: FloatOp, mode: FloatMode, ty: Type) -> Formula {
    use FloatOp::*;
    let (format, FloatMode { flush, .. }) = (Format::of(ty), mode);
    let sign = format.sign_bit();
    let exactly = |operation| rounded(operation, format, mode);
    let with_sign = move |a, signed| if format.is_nan(a) { format.propagate(a) } else { signed };
    let plain = match operator {
        Add => exactly(Operation::Add),
        Sub => exactly(Operation::Subtract),
        Mul => exactly(Operation::Multiply),
        Fma => exactly(Operation::MultiplyAdd),
        FmaOob => {
            let fma = exactly(Operation::MultiplyAdd);
            let is_outside = move |factor| factor & !sign == u64::from(OUT_OF_BOUNDS);
            Box::new(
                move |inputs @ [a, b, ..]: Inputs| {
                    if is_outside(a) || is_outside(b) { [0; 2] } else { fma(inputs) }
                },
            )
        }
        Div => exactly(Operation::Divide),
        Rcp => exactly(Operation::Reciprocal),
        Sqrt => exactly(Operation::SquareRoot),
        Abs => single(move |[a, ..]| with_sign(a, a & !sign)),
        Neg => single(move |[a, ..]| with_sign(a, a ^ sign)),
        Copysign => single(move |[a, b, ..]| a & sign | b & !sign),
        Min(modifiers) => extremum(false, format, modifiers),
        Max(modifiers) => extremum(true, format, modifiers),
        Approximate(function) => approximate::formula(function, format, flush),
    };
    if !flush && mode.clamp == Clamp::None {
        return plain;
    }
    single(move |inputs| {
        let [result, _] = plain(inputs.map(|bits| format.flush_if(flush, bits)));
        clamp(mode.clamp, format, format.flush_if(flush, result))
    })
}

pub fn clamp(clamp: Clamp, format: Format, bits: u64) -> u64 {
    let (nan, negative) = (format.is_nan(bits), bits & format.sign_bit() != 0);
    match clamp {
        Clamp::UnitInterval if nan || negative => 0,
        Clamp::UnitInterval => bits.min(format.one()),
        Clamp::NonNegative if negative && !nan => 0,
        Clamp::NonNegative | Clamp::None => bits,
    }
}

fn extremum(greatest: bool, format: Format, Extremum { keeps_nan, xor_sign }: Extremum) -> Formula {
    let sign = if xor_sign { format.sign_bit() } else { 0 };
    single(move |[a, b, ..]| {
        let either_nan = format.is_nan(a) || format.is_nan(b);
        let chosen = pick(greatest, format, a & !sign, b & !sign);
        match format.is_nan(chosen) || keeps_nan && either_nan {
            true => format.propagate(chosen),
            false => chosen | (a ^ b) & sign,
        }
    })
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

fn rounded(
    operation: Operation,
    format: Format,
    FloatMode { rounding, flush, .. }: FloatMode,
) -> Formula {
    let in_software = move |[a, b, c, ..]: Inputs| {
        let exact = operation.exact([a, b, c].map(|bits| format.value(bits)), rounding);
        format.round_flushing_if(flush, exact, rounding)
    };
    match (format, rounding) {
        (Format::F32, Rounding::NearestEven) => single(move |inputs @ [a, b, c, ..]| {
            let result = on_host!(operation, [a, b, c].map(|bits| f32::from_bits(bits as u32)));
            let host_may_differ = result.is_nan() || result.abs() == f32::MIN_POSITIVE;
            if host_may_differ { in_software(inputs) } else { result.to_bits().into() }
        }),
        (Format::F64, Rounding::NearestEven) => single(move |[a, b, c, ..]| {
            on_host!(operation, [a, b, c].map(f64::from_bits)).to_bits()
        }),
        _ => single(in_software),
    }
}
