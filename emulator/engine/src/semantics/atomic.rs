//! What `atom` and `red` make of the value in memory.

use super::float::pick;
use super::softfloat::Format;
use super::{element, part, require};
use crate::ptx::Modifiers;
use crate::ptx::Type::{self, *};

/// An atomic update of up to 64 bits.
#[derive(Clone, Copy)]
pub struct Atomic {
    /// The type in memory, and of the operands.
    pub ty: Type,
    /// How many operands follow the address: two for `cas`, otherwise one.
    pub sources: usize,
    /// The new value, whose bits beyond the width of `ty` mean nothing.
    pub update: Update,
}

type Update = fn(old: u64, b: u64, c: u64, global: bool) -> u64;

/// Takes the operation, `noftz` and the type from an opcode, and leaves its other words.
pub fn atomic(modifiers: &mut Modifiers) -> Option<Atomic> {
    const OPERATIONS: [&str; 10] =
        ["and", "or", "xor", "cas", "exch", "add", "inc", "dec", "min", "max"];
    let (operation, ty) = (modifiers.take_any(&OPERATIONS)?, modifiers.take_type()?);
    let (is_half, says_noftz) = (matches!(element(ty), F16 | Bf16), modifiers.take("noftz"));
    // A bulk reduction spells its `min` and `max` without the word.
    require(says_noftz == is_half || is_half && operation != "add")?;
    let update: Update = match (operation, ty) {
        ("and", B32 | B64) => |old, b, _, _| old & b,
        ("or", B32 | B64) => |old, b, _, _| old | b,
        ("xor", B32 | B64) => |old, b, _, _| old ^ b,
        ("exch", B32 | B64) => |_, b, _, _| b,
        ("cas", B16 | B32 | B64) => |old, b, c, _| if old == b { c } else { old },
        ("inc", U32) => |old, b, _, _| if old >= b { 0 } else { old + 1 },
        ("dec", U32) => |old, b, _, _| if old == 0 || old > b { b } else { old - 1 },
        ("add", U32 | S32 | U64 | S64) => |old, b, _, _| old.wrapping_add(b),
        ("min", U32 | U64) => |old, b, _, _| old.min(b),
        ("max", U32 | U64) => |old, b, _, _| old.max(b),
        ("min", S32) => |old, b, _, _| (old as i32).min(b as i32) as u64,
        ("max", S32) => |old, b, _, _| (old as i32).max(b as i32) as u64,
        ("min", S64) => |old, b, _, _| (old as i64).min(b as i64) as u64,
        ("max", S64) => |old, b, _, _| (old as i64).max(b as i64) as u64,
        ("add", F64) => |old, b, _, _| (f64::from_bits(old) + f64::from_bits(b)).to_bits(),
        // The adder beside global memory flushes subnormal numbers; shared memory's keeps them.
        ("add", F32) => |old, b, _, global| {
            let flushed = |bits| Format::F32.flush_if(global, bits);
            flushed(add(Format::F32, flushed(old), flushed(b)))
        },
        ("add", F16 | F16x2) => |old, b, _, _| halves(add, Format::F16, old, b),
        ("min", F16 | F16x2) => |old, b, _, _| halves(min, Format::F16, old, b),
        ("max", F16 | F16x2) => |old, b, _, _| halves(max, Format::F16, old, b),
        ("add", Bf16 | Bf16x2) => |old, b, _, _| halves(add, Format::BF16, old, b),
        ("min", Bf16 | Bf16x2) => |old, b, _, _| halves(min, Format::BF16, old, b),
        ("max", Bf16 | Bf16x2) => |old, b, _, _| halves(max, Format::BF16, old, b),
        _ => return None,
    };
    Some(Atomic { ty, sources: if operation == "cas" { 2 } else { 1 }, update })
}

/// Rounding a sum first to `f64` is harmless for a format of less than half its precision.
fn add(format: Format, a: u64, b: u64) -> u64 {
    format.nearest(format.value(a) + format.value(b))
}

fn min(format: Format, a: u64, b: u64) -> u64 {
    pick(false, format, a, b)
}

fn max(format: Format, a: u64, b: u64) -> u64 {
    pick(true, format, a, b)
}

fn halves(operation: fn(Format, u64, u64) -> u64, format: Format, a: u64, b: u64) -> u64 {
    let half = |index| operation(format, part(a, 16, index), part(b, 16, index));
    half(1) << 16 | half(0)
}
