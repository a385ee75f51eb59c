//! Modifiers that do not go together.

use super::{Verdict, fits};
use crate::ptx::Header;

/// A pattern, and what is wrong with the opcodes that fit it.
const FORBIDDEN: &[(&str, &str)] = &[
    ("bar aligned|cluster", "has a modifier that only `barrier` takes"),
    ("barrier wait release|relaxed", "can only acquire"),
    ("barrier arrive acquire", "cannot acquire"),
    ("membar !cta|gl|sys|proxy", "needs a level: `.cta`, `.gl` or `.sys`"),
    ("fence !cta|cluster|gpu|sys|proxy", "needs a scope: `.cta`, `.cluster`, `.gpu` or `.sys`"),
    ("ld|st|atom|red gl", "has `.gl`, which only `membar` takes; write `.gpu`"),
    (
        "ld|st cta|cluster|gpu|sys !relaxed|acquire|release|async",
        "has a scope, so it needs an order such as `.relaxed`",
    ),
    (
        "ld|st relaxed|acquire|release local|const|param",
        "can be ordered only in global or shared memory",
    ),
    ("ld|st volatile const|param", "can be volatile only in global or shared memory"),
    (
        "volatile|relaxed|acquire|release ca|cg|cs|lu|cv|wb|wt|nc",
        "is volatile or ordered, so it takes no cache operator",
    ),
    ("ld nc !global", "needs `.global`, since it has `.nc`"),
    (
        "ld|st shared|local|const L2::64B|L2::128B|L2::256B|L2::cache_hint",
        "has a hint that only global memory takes",
    ),
    (
        "ld|st shared|local|const|volatile L1::evict_first|L1::evict_last|L1::no_allocate",
        "takes no eviction priority",
    ),
    ("ld wb|wt", "has a cache operator that only stores take"),
    ("st ca|lu|cv|nc", "has a cache operator that only loads take"),
    ("atom|red local|const|param", "works only in global or shared memory"),
    ("atom|red add s64 !async", "does not exist; `.u64` adds signed numbers too"),
    ("red exch|cas", "does not exist; only `atom` exchanges"),
    ("red acquire|acq_rel", "reads nothing, so it cannot acquire"),
    (
        "set|setp lt|le|gt|ge|lo|ls|hi|hs b16|b32|b64",
        "orders bits; give it a signed or an unsigned type",
    ),
    (
        "prefetch|prefetchu !L1|L2|L2::evict_last|L2::evict_normal|tensormap",
        "needs a cache: `.L1` or `.L2`",
    ),
    ("griddepcontrol !launch_dependents|wait", "needs `.launch_dependents` or `.wait`"),
];

pub fn check(header: Header, opcode: &str) -> Verdict {
    if fits(opcode, "ld|st volatile local") {
        header.allows(0, 91)?;
    }
    let exact = [".f64.f64", ".f64.f32", ".f64.f16", ".f32.f32", ".f32.f16", ".f16.f16"];
    if exact.iter().any(|types| opcode.ends_with(types)) && fits(opcode, "cvt rn|rz|rm|rp") {
        return Err("is exact, so it takes no rounding mode".into());
    }
    let broken = FORBIDDEN.iter().find(|(pattern, _)| fits(opcode, pattern));
    broken.map_or(Ok(()), |&(_, why)| Err(why.into()))
}
