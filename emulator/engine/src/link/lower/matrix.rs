//! The instructions for tensor cores.

use super::asynchronous::number;
use super::{Lowered, exactly, spared};
use crate::isa::{self, Element, Family, Fragment, Lines, MatrixOp, Product};
use crate::link::operands::Resolve;
use crate::link::{Linker, Refusal, Resolved};
use crate::program::{Action, Agent, Barrier, Effect, End, Factor, Held, LoadUse};
use crate::program::{MatrixOperation, Multiply, Operation, Start, Tile, Touch};
use crate::ptx::{Literal, Operand, Space, Type};

/// A `wmma` factor of `f16` has this many registers, whatever its shape.
const PADDED: usize = 8;

impl Linker<'_, '_> {
    pub(super) fn matrix(&mut self, operator: MatrixOp, operands: &[Operand]) -> Resolved<Lowered> {
        self.uses.effect = Effect::Mingles;
        let operation = match operator {
            MatrixOp::Multiply(product) => self.multiply(product, exactly(operands)?)?,
            MatrixOp::Load(tile) => {
                MatrixOperation::Load(self.tile(tile, Action::Load, operands)?)
            }
            MatrixOp::Store(tile) => {
                MatrixOperation::Store(self.tile(tile, Action::Store, operands)?)
            }
            MatrixOp::Transpose => {
                let [to, from] = exactly(operands)?;
                let from = self.held(Fragment::left(Element::F16, 8, 8), from, Self::source)?;
                let to = self.held(Fragment::right(Element::F16, 8, 8), to, Self::destination)?;
                MatrixOperation::Transpose { from, to }
            }
            MatrixOp::Start(product) => self.start(product, operands)?,
            MatrixOp::Fence => exactly(operands).map(|[]| MatrixOperation::Fence)?,
            MatrixOp::Commit => exactly(operands).map(|[]| MatrixOperation::Commit)?,
            MatrixOp::Wait => {
                let wait = MatrixOperation::Wait { spared: spared(operands)? };
                let meet = End::Barrier(Box::new(Barrier::Warpgroup));
                return Ok(Lowered::StepAndEnd(Operation::Matrix(wait), meet));
            }
        };
        Ok(Lowered::Step(Operation::Matrix(operation)))
    }

    fn multiply(
        &mut self,
        product: Product,
        [d, a, b, c]: &[Operand; 4],
    ) -> Resolved<MatrixOperation> {
        let is_padded = product.family == Family::Wmma && product.a.element == Element::F16;
        let mut factor = |fragment: Fragment, operand: &Operand| match operand.elements() {
            all if is_padded && all.len() == PADDED => self.held(
                fragment,
                &Operand::List(all[..fragment.registers()].into()),
                Self::source,
            ),
            _ if is_padded => Err(Refusal::Operands),
            _ => self.held(fragment, operand, Self::source),
        };
        let (a, b) = (factor(product.a, a)?, factor(product.b, b)?);
        let sources = [a, b, self.held(product.c, c, Self::source)?];
        let result = self.held(product.d, d, Self::destination)?;
        Ok(MatrixOperation::Multiply(Box::new(Multiply { product, sources, result })))
    }

    fn tile(
        &mut self,
        isa::Tile { fragment, space, lines }: isa::Tile,
        action: Action,
        operands: &[Operand],
    ) -> Resolved<Box<Tile>> {
        let len = if lines == Lines::Columns { fragment.rows } else { fragment.columns };
        let (first, second, stride) = match operands {
            [first, second] => (first, second, &number(len as u64)),
            [first, second, stride] if lines != Lines::RowPerLane => (first, second, stride),
            _ => return Err(Refusal::Operands),
        };
        let (registers, address, resolve) = match action {
            Action::Load => (first, second, Self::destination as Resolve<Self>),
            _ => (second, first, Self::source as Resolve<Self>),
        };
        let (address, stride) = (self.address(address)?, self.source(stride, Type::B32)?);
        let may_be_padded = action == Action::Load && lines != Lines::RowPerLane;
        let held = match registers.elements() {
            all if may_be_padded && fragment.element == Element::F16 && all.len() == PADDED => {
                Held { fragment, registers: self.each(all, Type::B32, resolve)? }
            }
            _ => self.held(fragment, registers, resolve)?,
        };
        let size = (len * fragment.element.bits() / 8).min(16);
        let touch = self.piece(space.or(address.home), size, fragment.element, action);
        Ok(Box::new(Tile { held, lines, address, stride, touch }))
    }

    fn start(&mut self, product: Product, operands: &[Operand]) -> Resolved<MatrixOperation> {
        let [d, a, b, accumulates, options @ ..] = operands else { return Err(Refusal::Operands) };
        let option = |operand: &Operand| match *operand {
            Operand::Literal(Literal::Integer(value)) => Ok(value as i64),
            _ => Err(Refusal::Operands),
        };
        let options = options.iter().map(option).collect::<Resolved<Vec<_>>>()?;
        let (element, is_held) = (product.a.element, matches!(a, Operand::List(_)));
        let is_half = element.bits() == 16;
        let (sign, transposes) = match options[..] {
            [] if element.is_integer() => (1, [0, 0]),
            [x @ (1 | -1), y @ (1 | -1), ref transposes @ ..] => match *transposes {
                [] if !is_half && !element.is_integer() => (x * y, [0, 0]),
                [b @ (0 | 1)] if is_half && is_held => (x * y, [0, b]),
                [a @ (0 | 1), b @ (0 | 1)] if is_half && !is_held => (x * y, [a, b]),
                _ => return Err(Refusal::Operands),
            },
            _ => return Err(Refusal::Operands),
        };
        let a = match is_held {
            true => Factor::Held(self.held(product.a, a, Self::source)?),
            false => self.described(a, transposes[0] == 1)?,
        };
        let factors = [a, self.described(b, transposes[1] == 1)?];
        let accumulates = self.source(accumulates, Type::Pred)?;
        self.held(product.c, d, Self::source)?;
        let sums = self.held(product.d, d, Self::destination)?;

        let touch = self.piece(Some(Space::Shared), 16, element, Action::Load);
        let touch = Touch { agent: Agent::AsyncReadStart, ..touch };
        (self.whole.traits.uses_async_proxy, self.whole.traits.starts_products) = (true, true);
        let start = Start { product, factors, sums, accumulates, is_negated: sign < 0, touch };
        Ok(MatrixOperation::Start(Box::new(start)))
    }

    fn described(&mut self, descriptor: &Operand, is_transposed: bool) -> Resolved<Factor> {
        Ok(Factor::Described { descriptor: self.source(descriptor, Type::B64)?, is_transposed })
    }

    fn held(
        &mut self,
        fragment: Fragment,
        operand: &Operand,
        resolve: Resolve<Self>,
    ) -> Resolved<Held> {
        if operand.elements().len() != fragment.registers() {
            return Err(Refusal::Operands);
        }
        let ty = if fragment.element == Element::F64 { Type::B64 } else { Type::B32 };
        Ok(Held { fragment, registers: self.each(operand.elements(), ty, resolve)? })
    }

    /// An access to `size` bytes of a matrix. Unwritten ones are a mistake only if they reach a
    /// result that is kept, since a tile may hang over the edge of the data.
    fn piece(&self, space: Option<Space>, size: usize, element: Element, action: Action) -> Touch {
        Touch {
            elements: (8 * size / element.bits()).min(8) as u8,
            load_uses: [LoadUse::Used; 8],
            is_speculative: true,
            ..Touch::plain(self.site(), space, size, action)
        }
    }
}
