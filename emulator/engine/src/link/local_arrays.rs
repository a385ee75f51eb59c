//! Tells a function's local arrays apart.
//!
//! The compiler packs them all into one variable, and takes the address of each by adding a
//! constant to that variable's. An address that stems from just one such sum belongs to that array.
//! Where a call may take it out of sight, the address itself carries the array's number.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::dataflow::Dataflow;
use crate::isa::{BitOp, CompareOp, Function, Instruction, IntegerOp, Opcode, Operator};
use crate::ptx::{Literal, Operand, Type};

/// The most registers through which an address is traced.
const MAX_STEPS: usize = 64;

#[derive(Default)]
pub struct LocalArrays {
    /// The variable that holds them.
    variable: usize,
    /// For each register that is given the address of an array, where that array starts.
    roots: HashMap<usize, u64>,
    bounds: BTreeSet<u64>,
    has_calls: bool,
}

impl LocalArrays {
    pub fn new(function: &Function) -> Self {
        let depot = function.body.iter().find_map(|instruction| {
            match (&instruction.opcode, &instruction.operands[..]) {
                (
                    // NVRTC writes `mov.u64`, and clang and rustc `mov.b64`.
                    Opcode::Move { .. },
                    &[Operand::Register { index, .. }, Operand::Variable(variable, 0)],
                ) => function.variables[variable]
                    .name
                    .starts_with("__local_depot")
                    .then_some((index, variable)),
                _ => None,
            }
        });
        let Some((depot, variable)) = depot else { return Self::default() };
        let generic = function.body.iter().find_map(|instruction| match instruction.operands[..] {
            [Operand::Register { index, .. }, Operand::Register { index: source, .. }] => {
                let makes_generic =
                    matches!(instruction.opcode, Opcode::ConvertAddress { to_generic: true, .. });
                (makes_generic && source == depot).then_some(index)
            }
            _ => None,
        });
        let root = |instruction: &Instruction| {
            let (result, base, start) = constant_sum(instruction)?;
            (base == depot || Some(base) == generic).then_some((result, start))
        };
        let roots: Vec<_> = function.body.iter().filter_map(root).collect();
        let bounds = roots
            .iter()
            .map(|&(_, start)| start)
            .chain([function.variables[variable].size as u64])
            .collect();
        let has_calls = function.body.iter().any(|instruction| instruction.opcode == Opcode::Call);
        Self { variable, roots: roots.into_iter().collect(), bounds, has_calls }
    }

    /// The variable, and the bytes in it, of the one array that `address` can point into.
    pub fn find(
        &self,
        function: &Function,
        dataflow: &Dataflow,
        address: &Operand,
    ) -> Option<(usize, Range<u64>)> {
        let (mut registers, mut found, mut done) = (Vec::new(), None, 0);
        address.for_registers(&mut |register| registers.push(register));
        while let Some(&register) = registers.get(done).filter(|_| !self.roots.is_empty()) {
            done += 1;
            if let Some(&start) = self.roots.get(&register) {
                (*found.get_or_insert(start) == start && dataflow.is_written_once(register))
                    .then_some(())?;
                continue;
            }
            let writers = &dataflow.writers[register];
            (done + writers.len() <= MAX_STEPS).then_some(())?;
            for writer in writers.iter().map(|&position| &function.body[position]) {
                for source in address_sources(writer)? {
                    match *source {
                        Operand::Register { index, .. }
                            if function.registers[index].bits() == 64
                                && !registers.contains(&index) =>
                        {
                            registers.push(index)
                        }
                        Operand::Register { .. } | Operand::Literal(_) => {}
                        _ => return None,
                    }
                }
            }
        }
        self.array_at(found?)
    }

    /// The variable and the bytes of the array whose address `instruction` takes, if the function
    /// makes calls.
    pub fn lent_by(&self, instruction: &Instruction) -> Option<(usize, Range<u64>)> {
        let (result, ..) = constant_sum(instruction)?;
        self.array_at(*self.roots.get(&result).filter(|_| self.has_calls)?)
    }

    fn array_at(&self, start: u64) -> Option<(usize, Range<u64>)> {
        Some((self.variable, start..*self.bounds.range(start.checked_add(1)?..).next()?))
    }
}

/// The result, the register and the constant of an `add.u64`. Here the spelling matters: compilers
/// write `add.u64` for the start of an array, and `add.s64` for a place inside one.
fn constant_sum(instruction: &Instruction) -> Option<(usize, usize, u64)> {
    let Opcode::Arithmetic(sum) = &instruction.opcode else { return None };
    match (&sum.operator, sum.results[0], &instruction.operands[..]) {
        (
            Operator::Integer(IntegerOp::Add),
            Type::U64,
            &[
                Operand::Register { index, .. },
                Operand::Register { index: base, .. },
                Operand::Literal(Literal::Integer(constant)),
            ],
        ) => Some((index, base, constant)),
        _ => None,
    }
}

/// The operands from which `writer` may make an address. `None` if there is no telling.
fn address_sources<'i, 'a>(writer: &'i Instruction<'a>) -> Option<&'i [Operand<'a>]> {
    use IntegerOp::*;
    use Operator::{Bits, Compare, Convert, Integer};
    if let Opcode::Move { .. } = writer.opcode {
        return Some(writer.read());
    }
    match writer.opcode.operator()? {
        // These make indices, not addresses.
        Integer(Mul(_) | Div | Rem) | Bits(BitOp::Shl | BitOp::Shr) | Convert(_) => Some(&[]),
        Integer(Add | Sub | Mad(_)) | Bits(BitOp::Or | BitOp::And) | Compare(CompareOp::Selp) => {
            Some(writer.read())
        }
        _ => None,
    }
}
