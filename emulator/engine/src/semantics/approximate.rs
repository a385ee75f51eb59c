//! The instructions whose results PTX only bounds.
//!
//! Hardware interpolates in tables that are not published. These results are accurate instead,
//! which is within every bound, and keep the special cases that the ISA does define.

use super::softfloat::Format;
use super::{Formula, mask};
use crate::ptx::Type::{self, *};

/// Decodes `name.accuracy.ty`. The caller flushes subnormal operands and results.
pub fn decode(name: &str, accuracy: &str, ty: Type, flush: bool) -> Option<Formula> {
    let format = Format::of(ty)?;
    let function: fn(f64, f64) -> f64 = match (name, accuracy, ty) {
        ("div", "full", F32) => |a, b| a / b,
        (_, "full", _) => return None,
        ("div", _, F32) => divide_by_reciprocal,
        ("rcp", _, F32) => |a, _| a.recip(),
        ("rcp", _, F64) if flush => |a, _| upper_word(upper_word(a).recip()),
        ("rsqrt", _, F64) if flush => |a, _| upper_word(upper_word(a).sqrt().recip()),
        ("rsqrt", _, F32 | F64) => |a, _| a.sqrt().recip(),
        ("sqrt", _, F32) => |a, _| a.sqrt(),
        ("sin", _, F32) => |a, _| a.sin(),
        ("cos", _, F32) => |a, _| a.cos(),
        ("lg2", _, F32) => |a, _| a.log2(),
        ("ex2", _, F16 | Bf16 | F32) => |a, _| a.exp2(),
        ("tanh", _, F16 | Bf16 | F32) if !flush => |a, _| a.tanh(),
        _ => return None,
    };
    let sources = vec![ty; if name == "div" { 2 } else { 1 }];
    Some(Formula::new(ty, &sources, move |[a, b, ..]| {
        format.nearest(function(format.value(a), format.value(b)))
    }))
}

/// `div.approx` multiplies by a reciprocal, which is zero where it would be subnormal.
fn divide_by_reciprocal(a: f64, b: f64) -> f64 {
    if b.abs() * f64::from(f32::MIN_POSITIVE) > 1.0 { a * 0f64.copysign(b) } else { a / b }
}

/// The gross approximations of doubles read and write only the upper 32 bits.
fn upper_word(x: f64) -> f64 {
    f64::from_bits(x.to_bits() & !mask(32))
}
