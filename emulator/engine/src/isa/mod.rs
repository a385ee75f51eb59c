//! The instruction set, as plain data.
//!
//! [`decode`] turns the text of each opcode into an [`Opcode`], once. No later layer reads that
//! text, except to quote it in a message.

mod access;
mod arithmetic;
mod asynchronous;
mod collective;
mod fragment;
mod matrix;
mod opcode;
mod texture;
mod words;

pub use access::{Access, AtomicOp, Order, Scope};
pub use arithmetic::*;
pub use asynchronous::{BulkCopy, MbarrierOp, TensorCopy};
pub use collective::{BarrierOp, Collective, CollectiveOp, Direction, Reduction, TallyOp};
pub use fragment::{Element, Fragment, Slice};
pub use matrix::{Family, Lines, MatrixOp, Product, Tile, WARPGROUP};
pub use opcode::Opcode;
pub use texture::{Outside, Sample, SurfaceAccess};

use crate::ptx::{self, Operand, Origin};

pub type Module<'a> = ptx::Module<'a, Instruction<'a>>;
pub type Function<'a> = ptx::Function<'a, Instruction<'a>>;

pub struct Instruction<'a> {
    /// Its line in the PTX.
    pub line: u32,
    /// Its source position, then each position at which that was inlined.
    pub origin: Origin,
    /// `@p` or `@!p`.
    pub guard: Option<Operand<'a>>,
    pub opcode: Opcode,
    pub operands: Vec<Operand<'a>>,
    /// The opcode as it was written, for messages.
    pub text: &'a str,
}

/// Decodes every instruction. One that the emulator does not know becomes [`Opcode::Unsupported`],
/// which is an error only if a kernel can reach it.
pub fn decode(module: ptx::Module) -> Module {
    module.map_instructions(|ptx::Instruction { line, origin, guard, opcode: text, operands }| {
        Instruction { line, origin, guard, opcode: Opcode::decode(text, &operands), operands, text }
    })
}

impl<'a> Instruction<'a> {
    /// The operand that it writes, if there is one.
    pub fn written(&self) -> Option<&Operand<'a>> {
        self.operands.first().filter(|first| match (&self.opcode, first) {
            (_, Operand::Address(..)) => false,
            (Opcode::BranchTable | Opcode::Sleep | Opcode::StackRestore(_), _) => false,
            (Opcode::Call, _) => matches!(first, Operand::List(_)),
            (Opcode::Barrier { operator, .. }, _) => matches!(operator, BarrierOp::Tally(_)),
            (Opcode::Collective(collective), _) => collective.operator != CollectiveOp::Sync,
            _ => true,
        })
    }

    /// The operands that it reads, besides its guard.
    pub fn read(&self) -> &[Operand<'a>] {
        let adds_to_result = matches!(self.opcode, Opcode::Matrix(MatrixOp::Start(_)));
        &self.operands[(self.written().is_some() && !adds_to_result).into()..]
    }
}
