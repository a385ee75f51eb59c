//! Logic, shifts, bit fields and byte permutations.

use super::compare::Connective;
use super::{Formula, Integer, mask, part, take_clamp, take_from};
use crate::ptx::Modifiers;
use crate::ptx::Type::{self, *};

/// What `bfind` and `fns` give when there is no such bit.
const NOT_FOUND: u64 = u32::MAX as u64;

pub fn decode(name: &str, ty: Type, words: &mut Modifiers) -> Option<Formula> {
    let int = Integer::of(ty);
    let unused = 64u32.checked_sub(int.bits)?;
    Some(match (name, ty) {
        ("and", Pred | B16 | B32 | B64) => Formula::new(ty, &[ty; 2], |[a, b, ..]| a & b),
        ("or", Pred | B16 | B32 | B64) => Formula::new(ty, &[ty; 2], |[a, b, ..]| a | b),
        ("xor", Pred | B16 | B32 | B64) => Formula::new(ty, &[ty; 2], |[a, b, ..]| a ^ b),
        ("not", Pred | B16 | B32 | B64) => {
            Formula::new(ty, &[ty], move |[a, ..]| a ^ mask(int.bits))
        }
        ("cnot", B16 | B32 | B64) => Formula::new(ty, &[ty], |[a, ..]| (a == 0).into()),
        ("lop3", B32) => three_input_logic(words),
        ("shl", B16 | B32 | B64) => {
            Formula::new(ty, &[ty, U32], |[a, b, ..]| a.unbounded_shl(b as u32))
        }
        ("shr", B16 | B32 | B64 | U16 | U32 | U64 | S16 | S32 | S64) => {
            Formula::new(ty, &[ty, U32], move |[a, b, ..]| (int.value(a) >> b.min(64)) as u64)
        }
        ("shf", B32) => {
            let (left, clamp) =
                (take_from(words, &[("l", true), ("r", false)])?, take_clamp(words)?);
            Formula::new(ty, &[ty, ty, U32], move |[low, high, count, ..]| {
                let count = limit(count, clamp);
                (high << 32 | low) >> if left { 32 - count } else { count }
            })
        }
        ("popc", B32 | B64) => Formula::new(U32, &[ty], |[a, ..]| a.count_ones().into()),
        ("clz", B32 | B64) => {
            Formula::new(U32, &[ty], move |[a, ..]| (a.leading_zeros() - unused).into())
        }
        ("brev", B32 | B64) => Formula::new(ty, &[ty], move |[a, ..]| a.reverse_bits() >> unused),
        ("bfind", U32 | U64 | S32 | S64) => {
            let as_shift = words.take("shiftamt");
            Formula::new(U32, &[ty], move |[a, ..]| {
                let value = int.value(a);
                let highest = value.max(!value).checked_ilog2();
                highest
                    .map_or(NOT_FOUND, |bit| if as_shift { int.bits - 1 - bit } else { bit }.into())
            })
        }
        ("fns", B32) => Formula::new(ty, &[ty, U32, S32], |[bits, base, offset, ..]| {
            nth_set_bit(bits, base, offset as i32).unwrap_or(NOT_FOUND)
        }),
        ("bfe", U32 | U64 | S32 | S64) => {
            Formula::new(ty, &[ty, U32, U32], move |[a, b, c, ..]| {
                let (start, length) = (field_bound(int, b), field_bound(int, c));
                extend(int, (int.value(a) >> start) as u64, length)
            })
        }
        ("bfi", B32 | B64) => {
            Formula::new(ty, &[ty, ty, U32, U32], move |[field, base, c, d, _]| {
                let (start, length) = (field_bound(int, c), field_bound(int, d));
                let place = mask(length).unbounded_shl(start);
                base & !place | field.unbounded_shl(start) & place
            })
        }
        ("bmsk", B32) => {
            let clamp = take_clamp(words)?;
            Formula::new(ty, &[U32; 2], move |[start, length, ..]| {
                mask(limit(length, clamp)) << limit(start, clamp)
            })
        }
        ("szext", U32 | S32) => {
            let clamp = take_clamp(words)?;
            Formula::new(ty, &[ty, U32], move |[a, length, ..]| {
                extend(int, a, limit(length, clamp))
            })
        }
        ("prmt", B32) => permutation(words),
        _ => return None,
    })
}

/// Brings a count of bits within a 32-bit word, by clamping or else by wrapping.
pub fn limit(count: u64, clamp: bool) -> u32 {
    (if clamp { count.min(32) } else { count % 32 }) as u32
}

/// The start or length of a bit field. The 32-bit instructions read only its lowest byte.
fn field_bound(int: Integer, operand: u64) -> u32 {
    (if int.bits == 32 { operand % 256 } else { operand }).min(64) as u32
}

/// The lowest `length` bits of `register`, with the sign or zeros above them.
fn extend(int: Integer, register: u64, length: u32) -> u64 {
    if length == 0 { 0 } else { int.with_bits(length).value(register) as u64 }
}

/// Counts set bits from `base` upwards, or downwards if `offset` is negative.
fn nth_set_bit(bits: u64, base: u64, offset: i32) -> Option<u64> {
    let is_set = |position: &u64| *position < 32 && bits >> position & 1 == 1;
    match (offset.unsigned_abs() as usize).checked_sub(1) {
        None => Some(base).filter(is_set),
        Some(skipped) if offset > 0 => (base..32).filter(is_set).nth(skipped),
        Some(skipped) => (0..=base.min(31)).rev().filter(is_set).nth(skipped),
    }
}

/// `lop3`, whose fourth source is the truth table of a function of the first three.
fn three_input_logic(words: &mut Modifiers) -> Formula {
    fn look_up([a, b, c, table, _]: super::Inputs) -> u64 {
        let rows = (0..8).filter(|row| table >> row & 1 == 1).map(|row| {
            let literal = |input: u64, bit| if row & bit != 0 { input } else { !input };
            literal(a, 4) & literal(b, 2) & literal(c, 1)
        });
        rows.fold(0, |result, row| result | row) & mask(32)
    }
    let Some(connective) = Connective::take(words) else {
        return Formula::new(B32, &[B32; 4], look_up);
    };
    let evaluate = move |inputs @ [.., predicate]: super::Inputs| {
        let result = look_up(inputs);
        [result, connective.join(result != 0, predicate).into()]
    };
    Formula::with_outputs(&[B32, Pred], &[B32, B32, B32, B32, Pred], Box::new(evaluate))
}

/// `prmt`: each nibble of a selector picks one of eight bytes, or with its top bit that byte's sign.
fn permutation(words: &mut Modifiers) -> Formula {
    /// A mode is four fixed selectors, of which the third source chooses one.
    const MODES: [(&str, [u64; 4]); 6] = [
        ("f4e", [0x3210, 0x4321, 0x5432, 0x6543]),
        ("b4e", [0x5670, 0x6701, 0x7012, 0x0123]),
        ("rc8", [0x0000, 0x1111, 0x2222, 0x3333]),
        ("ecl", [0x3210, 0x3211, 0x3222, 0x3333]),
        ("ecr", [0x0000, 0x1110, 0x2210, 0x3210]),
        ("rc16", [0x1010, 0x3232, 0x1010, 0x3232]),
    ];
    let mode = take_from(words, &MODES);
    Formula::new(B32, &[B32; 3], move |[low, high, c, ..]| {
        let selector = mode.map_or(c, |selectors| selectors[c as usize % 4]);
        (0..4).fold(0, |result, index| {
            let nibble = part(selector, 4, index) as u32;
            let byte = part(high << 32 | low, 8, nibble % 8);
            result | if nibble < 8 { byte } else { (byte >> 7) * 0xFF } << (8 * index)
        })
    })
}
