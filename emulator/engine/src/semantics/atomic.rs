//! What `atom` and `red` make of the value in memory.

use super::float::pick;
use super::part;
use super::softfloat::Format;
use crate::isa::AtomicOp::{self, *};
use crate::ptx::Type::{self, *};

/// The new value, from the `old` one and the operands. Its bits beyond its type mean nothing.
pub type Update = fn(old: u64, b: u64, c: u64, is_global: bool) -> u64;

/// The update that an atomic of up to 64 bits makes.
#[inline(always)]
pub fn update(operator: AtomicOp, ty: Type) -> Update {
    match (operator, ty.element()) {
        (And, _) => |old, b, _, _| old & b,
        (Or, _) => |old, b, _, _| old | b,
        (Xor, _) => |old, b, _, _| old ^ b,
        (Exchange, _) => |_, b, _, _| b,
        (CompareAndSwap, _) => |old, b, c, _| if old == b { c } else { old },
        (Increment, _) => |old, b, _, _| if old >= b { 0 } else { old + 1 },
        (Decrement, _) => |old, b, _, _| if old == 0 || old > b { b } else { old - 1 },
        (Add, F64) => |old, b, _, _| (f64::from_bits(old) + f64::from_bits(b)).to_bits(),
        // The adder beside global memory flushes subnormal numbers; shared memory's keeps them.
        (Add, F32) => |old, b, _, is_global| {
            let flushed = |bits| Format::F32.flush_if(is_global, bits);
            flushed(add(Format::F32, flushed(old), flushed(b)))
        },
        (Add, F16) => |old, b, _, _| halves(add, Format::F16, old, b),
        (Min, F16) => |old, b, _, _| halves(min, Format::F16, old, b),
        (Max, F16) => |old, b, _, _| halves(max, Format::F16, old, b),
        (Add, Bf16) => |old, b, _, _| halves(add, Format::BF16, old, b),
        (Min, Bf16) => |old, b, _, _| halves(min, Format::BF16, old, b),
        (Max, Bf16) => |old, b, _, _| halves(max, Format::BF16, old, b),
        (Min, S32) => |old, b, _, _| (old as i32).min(b as i32) as u64,
        (Max, S32) => |old, b, _, _| (old as i32).max(b as i32) as u64,
        (Min, S64) => |old, b, _, _| (old as i64).min(b as i64) as u64,
        (Max, S64) => |old, b, _, _| (old as i64).max(b as i64) as u64,
        (Add, _) => |old, b, _, _| old.wrapping_add(b),
        (Min, _) => |old, b, _, _| old.min(b),
        (Max, _) => |old, b, _, _| old.max(b),
    }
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
