//! Integer arithmetic.

use super::{CARRY, Formula, Integer, element, mask, require, take_from};
use crate::ptx::Modifiers;
use crate::ptx::Type::{self, *};

pub fn decode(name: &str, ty: Type, words: &mut Modifiers) -> Option<Formula> {
    let scalar = element(ty);
    require(matches!(scalar, U16 | U32 | U64 | S16 | S32 | S64))?;
    require(scalar == ty || matches!(name, "add" | "min" | "max"))?;
    let writes_carry = words.take("cc");
    if writes_carry || matches!(name, "addc" | "subc" | "madc") {
        return extended_precision(name, ty, writes_carry, words);
    }
    Some(arithmetic(name, scalar, words)?.for_each_element_of(ty))
}

fn arithmetic(name: &str, ty: Type, words: &mut Modifiers) -> Option<Formula> {
    let int = Integer::of(ty);
    Some(match name {
        "add" | "sub" => {
            let sign = if name == "add" { 1 } else { -1 };
            let saturate = ty == S32 && words.take("sat");
            Formula::new(ty, &[ty; 2], move |[a, b, ..]| {
                let sum = int.value(a) + sign * int.value(b);
                (if saturate { int.saturate(sum) } else { sum }) as u64
            })
        }
        "min" | "max" => {
            let pick = if name == "min" { i128::min } else { i128::max };
            let floor = if int.signed && words.take("relu") { 0 } else { i128::MIN };
            Formula::new(ty, &[ty; 2], move |[a, b, ..]| {
                pick(int.value(a), int.value(b)).max(floor) as u64
            })
        }
        "abs" if int.signed => {
            Formula::new(ty, &[ty], move |[a, ..]| int.value(a).unsigned_abs() as u64)
        }
        "neg" if int.signed => Formula::new(ty, &[ty], |[a, ..]| a.wrapping_neg()),
        "sad" => Formula::new(ty, &[ty; 3], move |[a, b, c, ..]| {
            c.wrapping_add(int.value(a).abs_diff(int.value(b)) as u64)
        }),
        "div" => division(ty, i64::wrapping_div, u64::wrapping_div),
        "rem" => division(ty, i64::wrapping_rem, u64::wrapping_rem),
        "mul" | "mad" => multiplication(name == "mad", ty, int, words)?,
        "mul24" | "mad24" if int.bits == 32 => {
            multiplication(name == "mad24", ty, int.with_bits(24), words)?
        }
        "dp4a" | "dp2a" => dot_product(name, ty, words)?,
        _ => return None,
    })
}

/// `div` and `rem`. Dividing by zero sets every bit of the result.
fn division(ty: Type, signed: fn(i64, i64) -> i64, unsigned: fn(u64, u64) -> u64) -> Formula {
    let int = Integer::of(ty);
    Formula::new(ty, &[ty; 2], move |[a, b, ..]| match b {
        0 => u64::MAX,
        _ if int.signed => signed(int.value(a) as i64, int.value(b) as i64) as u64,
        _ => unsigned(a, b),
    })
}

/// The product of two `factor`s, without its lowest `shift` bits.
fn product(factor: Integer, a: u64, b: u64, shift: u32) -> i128 {
    factor.value(a).wrapping_mul(factor.value(b)) >> shift
}

fn multiplication(adds: bool, ty: Type, factor: Integer, words: &mut Modifiers) -> Option<Formula> {
    let (result, shift) = match (words.take_any(&["lo", "hi", "wide"])?, ty) {
        ("lo", _) => (ty, 0),
        ("hi", _) => (ty, 2 * factor.bits - ty.bits()),
        _ if factor.bits != ty.bits() => return None,
        (_, U16) => (U32, 0),
        (_, S16) => (S32, 0),
        (_, U32) => (U64, 0),
        (_, S32) => (S64, 0),
        _ => return None,
    };
    Some(if !adds {
        Formula::new(result, &[ty; 2], move |[a, b, ..]| product(factor, a, b, shift) as u64)
    } else if ty == S32 && shift > 0 && words.take("sat") {
        Formula::new(ty, &[ty; 3], move |[a, b, c, ..]| {
            Integer::S32.saturate(product(factor, a, b, shift) + Integer::S32.value(c)) as u64
        })
    } else {
        Formula::new(result, &[ty, ty, result], move |[a, b, c, ..]| {
            c.wrapping_add(product(factor, a, b, shift) as u64)
        })
    })
}

/// `dp4a` pairs four bytes with four bytes; `dp2a` pairs two halves with the low or high bytes.
fn dot_product(name: &str, a_type: Type, words: &mut Modifiers) -> Option<Formula> {
    let b_type = words.take_type()?;
    require(matches!((a_type, b_type), (U32 | S32, U32 | S32)))?;
    let (terms, first_byte) =
        if name == "dp4a" { (4, 0) } else { (2, take_from(words, &[("lo", 0), ("hi", 2)])?) };
    let (left, right) =
        (Integer::of(a_type).with_bits(32 / terms), Integer::of(b_type).with_bits(8));
    let sum = if left.signed || right.signed { S32 } else { U32 };
    Some(Formula::new(sum, &[a_type, b_type, sum], move |[a, b, c, ..]| {
        let term = |i| left.value_at(a, i) * right.value_at(b, first_byte + i);
        c.wrapping_add((0..terms).map(term).sum::<i128>() as u64)
    }))
}

/// The instructions that read or write the carry flag.
///
/// Hardware subtracts by adding the complement, so after a subtraction a set flag means "no
/// borrow". Only a chain that mixes additions with subtractions can tell.
fn extended_precision(
    name: &str,
    ty: Type,
    writes_carry: bool,
    words: &mut Modifiers,
) -> Option<Formula> {
    let int = Integer::of(ty);
    require(int.bits >= 32 && element(ty) == ty)?;
    let reads_carry = name.ends_with('c');
    let (subtracts, product_shift) = match name {
        "add" | "addc" => (false, None),
        "sub" | "subc" => (true, None),
        "mad" | "madc" => (false, Some(take_from(words, &[("lo", 0), ("hi", int.bits)])?)),
        _ => return None,
    };
    let evaluate = Box::new(move |inputs @ [a, b, c, ..]: super::Inputs| {
        let terms = match product_shift {
            Some(shift) => [product(int, a, b, shift) as u64, c],
            None => [a, if subtracts { !b } else { b }],
        };
        let [x, y] = terms.map(|term| u128::from(term & mask(int.bits)));
        let sum = x + y + u128::from(if reads_carry { inputs[CARRY] } else { subtracts.into() });
        [sum as u64, (sum >> int.bits) as u64]
    });
    let sources = vec![ty; if product_shift.is_some() { 3 } else { 2 }];
    Some(Formula { sources, results: vec![ty], reads_carry, writes_carry, evaluate })
}
