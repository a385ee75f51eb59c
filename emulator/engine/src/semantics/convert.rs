//! `cvt`: conversions between integers and floating-point formats.

use super::float::Clamp;
use super::softfloat::{Exact, Format, Rounding};
use super::{Formula, Integer, element, mask, part, require, take_from};
use crate::ptx::Modifiers;
use crate::ptx::Type::{self, *};

pub fn decode(words: &mut Modifiers) -> Option<Formula> {
    if words.take("pack") {
        return pack_integers(words);
    }
    let (to, from) = (words.take_type()?, words.take_type()?);
    let is_integer = |ty| matches!(ty, U8 | U16 | U32 | U64 | S8 | S16 | S32 | S64);
    match (is_integer(to), is_integer(from)) {
        (true, true) => {
            let (target, source) = (Integer::of(to), Integer::of(from));
            Some(if words.take("sat") {
                Formula::new(to, &[from], move |[a, ..]| target.saturate(source.value(a)) as u64)
            } else {
                Formula::new(to, &[from], move |[a, ..]| source.value(a) as u64)
            })
        }
        (true, false) => float_to_integer(to, from, words),
        (false, true) => integer_to_float(to, from, words),
        (false, false) => float_to_float(to, from, words),
    }
}

/// Takes `rni`, `rzi`, `rmi` or `rpi`, as the function that rounds so to a whole number.
fn take_integer_rounding(words: &mut Modifiers) -> Option<fn(f64) -> f64> {
    let nearest: fn(f64) -> f64 = f64::round_ties_even;
    take_from(
        words,
        &[("rni", nearest), ("rzi", f64::trunc), ("rmi", f64::floor), ("rpi", f64::ceil)],
    )
}

fn float_to_integer(to: Type, from: Type, words: &mut Modifiers) -> Option<Formula> {
    let (target, format) = (Integer::of(to), Format::of(from)?);
    let round = take_integer_rounding(words)?;
    let flush = from == F32 && words.take("ftz");
    words.take("sat"); // The result saturates either way.
    let from_nan = if from == F64 || target.bits == 64 { 1 << (target.bits - 1) } else { 0 };
    Some(Formula::new(to, &[from], move |[a, ..]| {
        let whole = round(format.value(format.flush_if(flush, a)));
        let value = if whole < 0.0 { (whole as i64).into() } else { (whole as u64).into() };
        if whole.is_nan() { from_nan } else { target.saturate(value) as u64 }
    }))
}

fn integer_to_float(to: Type, from: Type, words: &mut Modifiers) -> Option<Formula> {
    let (format, source) = (Format::of(to)?, Integer::of(from));
    let rounding = Rounding::take(words)?;
    let clamp = if words.take("sat") { Clamp::UnitInterval } else { Clamp::None };
    require(!words.take("ftz") || to == F32)?; // No integer is subnormal.
    Some(Formula::new(to, &[from], move |[a, ..]| {
        clamp.apply(format, format.round(Exact::integer(source.value(a)), rounding))
    }))
}

/// The format of each element of `ty`, and the bits that an element takes up.
fn layout(ty: Type) -> Option<(Format, u32)> {
    match ty {
        E4m3x2 => Some((Format::E4M3, 8)),
        E5m2x2 => Some((Format::E5M2, 8)),
        Tf32 => Some((Format::TF32, 32)),
        _ => Some((Format::of(element(ty))?, element(ty).bits())),
    }
}

/// The conversion of one floating-point number.
#[derive(Clone, Copy)]
struct Conversion {
    to: Format,
    from: Format,
    to_whole: Option<fn(f64) -> f64>,
    rounding: Rounding,
    /// Whether subnormal single-precision numbers become zero, as operands and as results.
    /// Hardware ignores `ftz` on the way to f16.
    flush: bool,
    finite: bool,
    clamp: Clamp,
}

impl Conversion {
    fn apply(self, bits: u64) -> u64 {
        let Self { to, from, .. } = self;
        let value = from.value(from.flush_if(self.flush && from == Format::F32, bits));
        let value = self.to_whole.map_or(value, |round| round(value));
        let rounded = if value.is_nan() {
            self.nan(bits)
        } else {
            to.round_flushing_if(self.flush && to == Format::F32, Exact::of(value), self.rounding)
        };
        let result = self.clamp.apply(to, rounded);
        if self.finite { to.finite(result) } else { result }
    }

    /// What becomes of a NaN depends on which unit of the hardware does the conversion.
    fn nan(self, bits: u64) -> u64 {
        let only_moves = !self.flush && self.to_whole.is_none();
        match (self.to, self.from) {
            (Format::F64, Format::F32) if self.flush => {
                self.to.nan_from(self.from, self.from.nan())
            }
            (Format::F32, Format::F32) | (Format::F64, Format::F64) if only_moves => bits,
            (Format::F32, Format::BF16) if only_moves => bits << 16,
            (Format::F64, _) | (_, Format::F64) => self.to.nan_from(self.from, bits),
            (Format::TF32, _) if self.rounding == Rounding::NearestAway => {
                (bits >> 13) - u64::from(self.finite && self.to.is_nan(bits >> 13))
            }
            _ => self.to.nan(),
        }
    }
}

fn float_to_float(to: Type, from: Type, words: &mut Modifiers) -> Option<Formula> {
    let ((to_format, to_bits), (from_format, from_bits)) = (layout(to)?, layout(from)?);
    let away = (to == Tf32 && words.take("rna")).then_some(Rounding::NearestAway);
    let rounding = away.or_else(|| Rounding::take(words));
    require(rounding.is_some() || to_bits >= from_bits && to != Tf32)?;
    let clamps = [("sat", Clamp::UnitInterval), ("relu", Clamp::NonNegative)];
    let conversion = Conversion {
        to: to_format,
        from: from_format,
        to_whole: if to == from { take_integer_rounding(words) } else { None },
        rounding: rounding.unwrap_or(Rounding::NearestEven),
        flush: (to == F32 || from == F32) && words.take("ftz") && to != F16,
        finite: words.take("satfinite"),
        clamp: take_from(words, &clamps).unwrap_or(Clamp::None),
    };
    require(conversion.finite || to_bits > 8)?;
    let pair = move |upper, lower| conversion.apply(upper) << to_bits | conversion.apply(lower);
    Some(match (to, from) {
        (F16 | Bf16 | F32 | F64, F16 | Bf16 | F32 | F64) => {
            Formula::new(to, &[from], move |[a, ..]| conversion.apply(a))
        }
        // A tf32 lies in its register like an f32 whose last 13 bits are zero.
        (Tf32, F32) => Formula::new(to, &[from], move |[a, ..]| conversion.apply(a) << 13),
        (F16x2 | Bf16x2 | E4m3x2 | E5m2x2, F32) => {
            Formula::new(to, &[from; 2], move |[a, b, ..]| pair(a, b))
        }
        (E4m3x2 | E5m2x2, F16x2) | (F16x2, E4m3x2 | E5m2x2) => {
            Formula::new(to, &[from], move |[a, ..]| pair(a >> from_bits, part(a, from_bits, 0)))
        }
        _ => return None,
    })
}

/// `cvt.pack` saturates two integers and shifts them into a register from below.
fn pack_integers(words: &mut Modifiers) -> Option<Formula> {
    let narrow = words.take_any(&["u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"])?;
    let target = Integer { bits: narrow[1..].parse().ok()?, signed: narrow.starts_with('s') };
    let fills_register = target.bits == 16;
    require(words.take("sat") && words.take("s32") && (fills_register || words.take("b32")))?;
    let sources: &[Type] = if fills_register { &[S32, S32] } else { &[S32, S32, B32] };
    Some(Formula::new(U32, sources, move |[a, b, rest, ..]| {
        let narrowed = |x| target.saturate(Integer::S32.value(x)) as u64 & mask(target.bits);
        (rest << target.bits | narrowed(a)) << target.bits | narrowed(b)
    }))
}
