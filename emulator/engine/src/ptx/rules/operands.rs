//! Constants that are out of range, and addresses of the wrong kind.

use super::{Verdict, fits};
use crate::ptx::{Function, Instruction, Literal, Operand};

pub fn check(function: &Function, instruction: &Instruction) -> Verdict {
    constants(instruction)?;
    addresses(function, instruction)
}

fn constants(instruction: &Instruction) -> Verdict {
    let Instruction { opcode, operands, .. } = instruction;
    let constant = |position: usize| match operands.get(position) {
        Some(&Operand::Literal(Literal::Integer(value))) => Some(value as i64),
        _ => None,
    };
    let rule = |position: usize, what: &str, must: &str, holds: &dyn Fn(i64) -> bool| {
        let broken = constant(position).filter(|&value| !holds(value));
        broken.map_or(Ok(()), |value| Err(format!("has the {what} {value}, which must be {must}")))
    };
    let below = |position: usize, what: &str, end: i64| {
        rule(position, what, &format!("0 to {}", end - 1), &|value| (0..end).contains(&value))
    };
    let count = |count: usize| match operands.len() {
        found if found == count => Ok(()),
        found => Err(format!("has {found} operands, and takes {count}")),
    };
    match instruction.name() {
        "barrier" if fits(opcode, "cluster") => count(0),
        "bar" | "barrier" if !fits(opcode, "warp") => {
            let first = usize::from(fits(opcode, "red"));
            below(first, "barrier number", 16)?;
            // The last operand of `bar.red` is its vote.
            if operands.len() != 2 + 2 * first {
                return Ok(());
            }
            rule(first + 1, "thread count", "a multiple of 32", &|threads| threads % 32 == 0)?;
            let arrives = fits(opcode, "arrive");
            rule(first + 1, "thread count", "above 0", &|threads| threads != 0 || !arrives)
        }
        "bfe" => below(2, "position", 256).and(below(3, "length", 256)),
        "bfi" => below(3, "position", 256).and(below(4, "length", 256)),
        "lop3" if constant(4).is_none() => Err("needs a constant for its table".into()),
        "alloca" => rule(2, "alignment", "a power of two", &|bytes| bytes.count_ones() <= 1),
        "cp" if fits(opcode, "ca|cg !L2::cache_hint") => {
            below(3, "source size", constant(2).unwrap_or(16).saturating_add(1).max(1))
        }
        "discard" | "applypriority" => count(2).and(rule(1, "size", "128", &|bytes| bytes == 128)),
        "pmevent" => {
            count(1).and(below(0, "event", if fits(opcode, "mask") { 1 << 16 } else { 16 }))
        }
        "nanosleep" | "prefetch" | "prefetchu" => count(1),
        "trap" | "brkpt" | "fence" | "membar" | "griddepcontrol" if !opcode.contains("::") => {
            count(0)
        }
        _ => Ok(()),
    }
}

fn addresses(function: &Function, instruction: &Instruction) -> Verdict {
    let opcode = instruction.opcode;
    for operand in &instruction.operands {
        let Operand::Address(base, _) = operand else { continue };
        match **base {
            Operand::Register { index, .. } if function.registers[index].is_float() => {
                return Err("has its address in a floating-point register".into());
            }
            Operand::Register { index, .. }
                if function.registers[index].bits() == 32
                    && fits(opcode, "ld|st|atom|red global") =>
            {
                return Err("has its address in a 32-bit register, and needs 64 bits".into());
            }
            Operand::Variable(index, _)
                if instruction.name() == "st"
                    && function.parameters.contains(&Operand::Variable(index, 0)) =>
            {
                let name = function.variables[index].name;
                return Err(format!(
                    "writes to the parameter `{name:.80}`, which can only be read"
                ));
            }
            _ => {}
        }
    }
    Ok(())
}
