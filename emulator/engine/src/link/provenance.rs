//! Traces a value back to the instructions that it is computed from.

use super::dataflow::Dataflow;
use crate::isa::{
    Approximation, BitOp, FloatOp, Function, Instruction, IntegerOp, Opcode, Operator,
};
use crate::program::Indexing;
use crate::ptx::{Operand, Space};

/// A value is traced back through this many instructions.
const MAX_SOURCES: usize = 64;
/// Two addresses are compared through this many instructions.
const MAX_COMPARED: usize = 128;

#[derive(Clone, Copy)]
pub struct Provenance<'c> {
    pub body: &'c [Instruction<'c>],
    pub dataflow: &'c Dataflow,
}

impl<'c> Provenance<'c> {
    pub fn new(function: &'c Function, dataflow: &'c Dataflow) -> Self {
        Self { body: &function.body, dataflow }
    }

    /// The nearest instructions that `values` are computed from. It goes no further back than a read.
    pub fn sources<'o>(self, values: impl IntoIterator<Item = &'o Operand<'o>>) -> Vec<usize> {
        let mut found = Vec::new();
        let add = |found: &mut Vec<usize>, value: &Operand| {
            value.for_registers(&mut |register| {
                for &writer in self.dataflow.writers[register].iter().take(MAX_SOURCES) {
                    if found.len() < MAX_SOURCES && !found.contains(&writer) {
                        found.push(writer);
                    }
                }
            });
        };
        values.into_iter().for_each(|value| add(&mut found, value));
        for done in 0..MAX_SOURCES {
            let Some(source) = found.get(done).map(|&at| &self.body[at]) else { break };
            if !source.opcode.loads() {
                source.read().iter().for_each(|value| add(&mut found, value));
            }
        }
        found
    }

    /// The loads among those.
    pub fn loads<'o>(self, values: impl IntoIterator<Item = &'o Operand<'o>>) -> Vec<usize> {
        self.sources(values).into_iter().filter(|&at| reads_data(&self.body[at])).collect()
    }

    /// Whether the two are computed in the same way from the same things.
    pub fn is_same(self, a: &Operand, b: &Operand, compared: &mut usize) -> bool {
        let definition = |operand: &Operand| match *operand {
            Operand::Register { index, .. } if self.dataflow.is_written_once(index) => {
                Some(&self.body[self.dataflow.writers[index][0]])
            }
            _ => None,
        };
        let copied = |operand| {
            let copy = definition(operand).filter(|it| {
                matches!(it.opcode, Opcode::Move { .. } | Opcode::ConvertAddress { .. })
            });
            copy?.operands.get(1)
        };
        match (a, b) {
            _ if a == b => true,
            _ if *compared > MAX_COMPARED => false,
            (Operand::Address(a, ours), Operand::Address(b, theirs)) => {
                ours == theirs && self.is_same(a, b, compared)
            }
            _ => {
                let original = |start| {
                    let copies = std::iter::successors(Some(start), |&operand| copied(operand));
                    copies.take(MAX_SOURCES).last().unwrap_or(start)
                };
                let (a, b) = (original(a), original(b));
                *compared += 1;
                // Without the optimiser, even `global_x()` is a call.
                let callee = |operand: &Operand| {
                    let &Operand::Register { index, .. } = operand else { return None };
                    let call = &self.body[self.dataflow.writers[index].first()?.checked_sub(1)?];
                    call.operands.get(1).filter(|_| call.opcode == Opcode::Call)
                };
                a == b
                    || callee(a).is_some_and(|name| callee(b) == Some(name))
                    || definition(a).zip(definition(b)).is_some_and(|(a, b)| {
                        let mut pairs = a.read().iter().zip(b.read());
                        a.opcode == b.opcode
                            && a.opcode.atomic().is_none()
                            && !matches!(a.operands[0], Operand::List(_))
                            && pairs.all(|(a, b)| self.is_same(a, b, compared))
                    })
            }
        }
    }

    /// How `address` picks its element.
    pub fn indexing(self, address: &Operand) -> Indexing {
        let sources: Vec<_> =
            self.sources([address]).into_iter().map(|at| &self.body[at]).collect();
        let uses = |special: &str| {
            let mut operands = sources.iter().flat_map(|source| &source.operands);
            operands.any(
                |operand| matches!(operand, Operand::Name(name, _) if name.starts_with(special)),
            )
        };
        if sources.iter().any(|source| reads_data(source) || source.opcode.atomic().is_some()) {
            Indexing::ByData
        } else if uses("%tid") && uses("%ctaid") && !sources.iter().any(|source| folds(source)) {
            Indexing::ByGlobalIndex
        } else {
            Indexing::Otherwise
        }
    }
}

/// Whether it is a load of anything but a parameter.
pub fn reads_data(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::Load(access) if access.space != Some(Space::Param))
        && instruction.operands.len() > 1
}

/// Whether it may give several threads the same index, as a division or a mask does.
fn folds(instruction: &Instruction) -> bool {
    use Approximation::{Div, DivFull};
    matches!(
        instruction.opcode.operator(),
        Some(
            Operator::Bits(BitOp::And | BitOp::Shr | BitOp::Bfe)
                | Operator::Integer(IntegerOp::Div | IntegerOp::Rem)
                | Operator::Float(FloatOp::Div | FloatOp::Approximate(Div | DivFull), _)
        )
    )
}
