//! The errors that the PTX ISA allows its approximate instructions.

use std::f64::consts::PI;

use crate::form::Form;

/// Whether a form's results may differ between devices.
pub fn is_approximate(form: &Form) -> bool {
    form.text.contains(".approx") || form.text.contains(".full")
}

/// Whether `result` is close enough to what an approximate form should make of `sources`.
pub fn accepts(form: &Form, sources: &[u64], result: u64) -> bool {
    let ty = form.results[0];
    let (least_normal, least) = (ty.value(1 << ty.fraction_bits.unwrap_or(0), 0), ty.value(1, 0));
    let flushes = form.text.contains(".ftz");
    let flush = |x: f64| if flushes && x.abs() < least_normal { 0f64.copysign(x) } else { x };
    (0..ty.elements).all(|element| {
        let operand = |bits: &u64| flush(ty.value(*bits, element));
        let (exact, error) = ideal(form, &sources.iter().map(operand).collect::<Vec<_>>());
        let got = ty.value(result, element);
        if exact.is_nan() || exact.is_infinite() {
            return got == exact || got.is_nan() && exact.is_nan();
        }
        let (low, high) = (flush(exact - error - least), flush(exact + error + least));
        let overflows = got.is_infinite() && exact * got.signum() + error > ty.greatest();
        overflows || (low..=high).contains(&got)
    })
}

/// The true result, and how far from it the device may be.
fn ideal(form: &Form, operands: &[f64]) -> (f64, f64) {
    let relative = |exact: f64, exponent: f64| (exact, exact.abs() * exponent.exp2());
    let absolute = |exact: f64, exponent: f64| (exact, exponent.exp2());
    let has = |word| form.text.contains(word);
    let name = form.text.split('.').next().unwrap_or_default();
    // The gross approximations of doubles ignore their lower word.
    let upper = |x: f64| f64::from_bits(x.to_bits() >> 32 << 32);
    let x = operands[0];
    match name {
        "div" if has(".approx") && operands[1].abs() > 126f64.exp2() => (x * 0.0, 0.0),
        "div" => relative(x / operands[1], -22.0),
        "rcp" if has(".f64") => relative(upper(x).recip(), -19.0),
        "rcp" => relative(x.recip(), -23.0),
        "rsqrt" if has(".ftz.f64") => relative(upper(x).sqrt().recip(), -19.0),
        "rsqrt" if has(".f64") => relative(x.sqrt().recip(), -51.0),
        "rsqrt" => relative(x.sqrt().recip(), -22.9),
        "sqrt" => relative(x.sqrt(), -23.0),
        "sin" | "cos" => {
            let exact = if name == "sin" { x.sin() } else { x.cos() };
            match x.abs() / PI {
                ..=2.0 => absolute(exact, -20.5),
                ..=100.0 => absolute(exact, -14.7),
                _ => (exact * 0.0, 1.0),
            }
        }
        "lg2" if (0.5..2.0).contains(&x) => absolute(x.log2(), -22.0),
        "lg2" => relative(x.log2(), -22.0),
        "ex2" if has(".bf16") => relative(x.exp2(), -7.0),
        "ex2" if has(".f16") => relative(x.exp2(), -9.9),
        "ex2" => relative(x.exp2(), -22.0),
        "tanh" if has(".bf16") => absolute(x.tanh(), -8.0),
        "tanh" if has(".f16") => absolute(x.tanh(), -10.987),
        "tanh" => relative(x.tanh(), -11.0),
        _ => unreachable!("`{}` has no stated error", form.text),
    }
}
