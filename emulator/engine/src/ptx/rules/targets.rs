//! The first architecture and the first version of PTX that have an instruction.

use super::{Verdict, fits};
use crate::ptx::{Header, Instruction, Operand};

/// A pattern, a target and a version: 80 and 74 stand for sm_80 and PTX 7.4.
const INTRODUCED: &[(&str, u32, u32)] = &[
    ("lop3", 50, 43),
    ("cc|addc|subc|madc u64|s64", 20, 43),
    ("fns|barrier", 30, 60),
    ("shfl|vote|warp sync", 30, 60),
    ("activemask", 30, 62),
    ("bar|barrier cta", 20, 78),
    ("alloca|stacksave|stackrestore", 52, 73),
    ("f16|f16x2 !cvt", 53, 42),
    ("neg f16|f16x2", 53, 60),
    ("abs f16|f16x2", 53, 65),
    ("atom|red f64|cta|gpu|sys", 60, 50),
    ("atom|red f16x2", 60, 62),
    ("dp2a|dp4a", 61, 50),
    ("match|fence|weak|acquire|release|acq_rel|relaxed", 70, 60),
    ("nanosleep", 70, 62),
    ("atom|red f16|b16", 70, 63),
    ("L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate", 70, 74),
    ("fence proxy", 70, 75),
    ("bmsk|szext", 70, 76),
    ("cvta|isspacep param", 70, 77),
    ("satfinite !e4m3x2|e5m2x2", 70, 81),
    ("mmio", 70, 82),
    ("lop3 and|or", 70, 82),
    ("b128", 70, 83),
    ("cvt pack", 72, 65),
    ("cvt pack s2|s4|u2|u4", 75, 65),
    ("tanh", 75, 70),
    ("ex2 f16|f16x2", 75, 70),
    ("L2::64B|L2::128B", 75, 74),
    ("cp|mbarrier|redux|bf16|bf16x2|tf32|relu|NaN", 80, 70),
    ("min|max|cvt f16x2", 80, 70),
    ("min|max f16", 80, 70),
    ("mbarrier parity", 80, 71),
    ("createpolicy|applypriority|discard|L2::cache_hint|L2::256B", 80, 74),
    ("mbarrier acquire|release|relaxed", 80, 80),
    ("xorsign", 86, 72),
    ("e4m3x2|e5m2x2", 89, 78),
    ("add|sub|mul|set|setp|tanh|ex2|atom|red bf16|bf16x2", 90, 78),
    ("cvt bf16 !f32", 90, 78),
    ("cvt tf32 rn|rz", 90, 78),
    ("mapa|getctarank|griddepcontrol|cluster|shared::cluster|try_wait", 90, 78),
    ("elect|setmaxnreg|bulk|expect_tx|complete_tx|u16x2|s16x2", 90, 80),
    ("min|max relu", 90, 80),
    ("fence async|mbarrier_init", 90, 80),
    ("barrier acquire|release|relaxed", 90, 80),
    ("oob", 90, 81),
    ("atom|red v2|v4|v8", 90, 81),
    ("atom b128", 90, 83),
];

/// Such rows for tensor cores and tensor copies.
const UNITS_INTRODUCED: &[(&str, u32, u32)] = &[
    ("wmma", 70, 60),
    ("wmma s8|u8|s32", 72, 63),
    ("wmma s4|u4", 75, 63),
    ("ldmatrix", 75, 65),
    ("movmatrix", 75, 78),
    ("mma m16n8k8|m8n8k16|m8n8k32", 75, 65),
    ("mma m16n8k16|m16n8k32|m16n8k64", 80, 70),
    ("mma|wmma bf16|tf32|f64", 80, 70),
    ("mma e4m3|e5m2", 89, 84),
    ("mma f64 !m8n8k4", 90, 78),
    ("stmatrix", 90, 78),
    ("wgmma|tensor", 90, 80),
];

pub fn check_unit(header: Header, opcode: &str) -> Verdict {
    header.has(UNITS_INTRODUCED, opcode)?;
    if fits(opcode, "wgmma") && !header.is_specific {
        return Err("needs the target sm_90a".into());
    }
    Ok(())
}

pub fn check(header: Header, instruction: &Instruction) -> Verdict {
    header.has(INTRODUCED, instruction.opcode)?;
    if instruction.name() == "setmaxnreg" && !header.is_specific {
        return Err("needs the target sm_90a".into());
    }
    for operand in &instruction.operands {
        if let Operand::Name(name, _) = operand
            && name.starts_with('%')
            && (name.contains("cluster") || *name == "%aggr_smem_size")
        {
            header.allows(90, 78).map_err(|why| format!("reads `{name:.80}`, and so {why}"))?;
        }
    }
    Ok(())
}

impl Header {
    fn has(self, introduced: &[(&str, u32, u32)], opcode: &str) -> Verdict {
        let needs = introduced.iter().filter(|(pattern, ..)| fits(opcode, pattern));
        let (target, version) =
            needs.fold((0, 0), |most, row| (row.1.max(most.0), row.2.max(most.1)));
        self.allows(target, version)
    }

    pub(super) fn allows(self, target: u32, version: u32) -> Verdict {
        if self.target < target {
            Err(format!("needs a target of sm_{target} or newer"))
        } else if self.version < version {
            Err(format!("needs `.version {}.{}` or newer", version / 10, version % 10))
        } else {
            Ok(())
        }
    }
}
