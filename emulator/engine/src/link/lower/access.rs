//! Loads, stores and atomics, with all that the checks need to know of them.

use super::asynchronous::number;
use super::{Lowered, exactly, without_policy};
use crate::isa::{Access, AtomicOp, MbarrierOp, Order};
use crate::link::operands::Resolve;
use crate::link::{Linker, Refusal, Resolved};
use crate::program::{Action, Atomic, Effect, Idiom, LoadUse, Location, Operation, Preset};
use crate::program::{Reduction, Touch, Transfer};
use crate::ptx::{Operand, Space, Type};
use crate::registers::Register;

impl Linker<'_, '_> {
    pub(super) fn load(&mut self, access: Access, operands: &[Operand]) -> Resolved<Lowered> {
        let [result, source] = exactly(without_policy(operands, access.has_policy))?;
        let Location { address, mut touch, .. } = self.locate(access, source, Action::Load)?;
        let (ty, len) = (access.ty, access.ty.bytes().min(8));
        let argument = self.argument(address, len).filter(|_| access.count == 1);
        self.note_pointer(result, ty, argument);
        // A move would not extend the sign of an `s32` into a wider register.
        if let Some(offset) = argument
            && matches!(ty.bits(), 32 | 64)
            && ty != Type::S32
        {
            let argument = self.preset(ty, Preset::Argument { offset, len });
            return self.copy(result, ty, argument);
        }
        let results = self.rows(access, result, Self::destination)?;
        self.note_load_uses(&mut touch, [result, source], address.home);

        // `volatile` makes a flag safe to watch, but does not make it right to compute with a value
        // that is changing. The first guess of a compare-and-swap loop, though, may be anything.
        let is_strong = access.order.is_strong();
        let is_flag = self.dataflow.may_be_flag(result)
            && !matches!(touch.idiom, Idiom::Operand | Idiom::LoneGuess);
        let may_overlap =
            is_strong && (is_flag || !touch.is_volatile) || touch.idiom == Idiom::Guess;
        touch.scope = may_overlap.then_some(access.scope);
        // A missing fence after a flag draws a warning. But whoever writes `relaxed` means it.
        touch.acquires = is_strong && (access.order != Order::Relaxed || self.whole.has_fence);
        self.whole.traits.listens |= is_strong;
        self.whole.traits.rereads |= touch.is_volatile && !may_overlap;
        if is_strong {
            self.note_listener();
        }
        let (location, may_poll) =
            (Location { address, access, touch }, self.dataflow.steers(result));
        Ok(Lowered::Step(Operation::Load { location, results, may_poll }))
    }

    /// A store or an atomic, which `lower` makes of its own operands. With `.async`, it then tells
    /// an mbarrier how many bytes have come.
    pub(super) fn write(
        &mut self,
        access: Access,
        operands: &[Operand],
        lower: impl FnOnce(&mut Self, &[Operand]) -> Resolved<Operation>,
    ) -> Resolved<Operation> {
        if !access.has_mbarrier {
            return lower(self, without_policy(operands, access.has_policy));
        }
        let [_, _, mbarrier] = exactly(operands)?;
        let write = lower(self, &operands[..2])?;
        let operands = [mbarrier.clone(), number((access.count * access.ty.bytes()) as u64)];
        let complete = self.mbarrier(MbarrierOp::CompleteBytes, access.space, &operands)?;
        Ok(Operation::Both(Box::new([write, complete])))
    }

    pub(super) fn store(&mut self, access: Access, operands: &[Operand]) -> Resolved<Operation> {
        let [address, value] = exactly(operands)?;
        let location = self.locate(access, address, Action::Store)?;
        Ok(Operation::Store { location, sources: self.rows(access, value, Self::source)? })
    }

    pub(super) fn atomic(
        &mut self,
        access: Access,
        operator: AtomicOp,
        has_result: bool,
        operands: &[Operand],
    ) -> Resolved<Operation> {
        let (result, others) =
            operands.split_at_checked(has_result.into()).ok_or(Refusal::Operands)?;
        let (address, first, second) = match (others, operator == AtomicOp::CompareAndSwap) {
            ([address, first], false) => (address, first, None),
            ([address, first, second], true) => (address, first, Some(second)),
            _ => return Err(Refusal::Operands),
        };
        let (result, mut location) =
            (result.first(), self.locate(access, address, Action::Update)?);
        let first = self.rows(access, first, Self::source)?;
        let second = second.map_or(Ok(Vec::new()), |it| self.rows(access, it, Self::source))?;
        let results =
            result.map_or(Ok(Vec::new()), |it| self.rows(access, it, Self::destination))?;

        let (touch, may_poll) =
            (&mut location.touch, result.is_some_and(|it| self.dataflow.steers(it)));
        touch.acquires = result.is_some_and(|it| self.dataflow.is_read(it));
        touch.concludes = may_poll || result.is_some_and(|it| self.dataflow.is_compared(it));
        touch.reduction = reduction(operator, access.ty);
        let only_writes = operator == AtomicOp::Exchange && !touch.acquires;
        touch.load_uses.fill(if only_writes { LoadUse::Dropped } else { LoadUse::Used });
        // An exchange does not make the test before it atomic.
        touch.overwrites = only_writes
            && matches!(touch.idiom, Idiom::TestThenSet | Idiom::WaitThenSet | Idiom::Claim);
        if touch.acquires {
            self.note_listener();
        }
        self.whole.traits.listens |= may_poll;
        self.whole.traits.overwrites |= touch.overwrites;
        let counts = matches!(operator, AtomicOp::Add | AtomicOp::Increment);
        self.uses.draws_ticket = counts && may_poll && touch.idiom != Idiom::Groups;
        self.whole.traits.draws_tickets |= self.uses.draws_ticket;
        (self.whole.traits.updates, self.uses.synchronises) = (true, true);
        Ok(Operation::Atomic(Atomic { operator, location, results, first, second, may_poll }))
    }

    /// The rows of a value or a vector of them, in the order of their bytes in memory.
    fn rows(
        &mut self,
        Access { ty, count, .. }: Access,
        operand: &Operand,
        resolve: Resolve<Self>,
    ) -> Resolved<Vec<Register>> {
        let elements = operand.elements();
        if elements.len() != count || ty == Type::Pred || count * ty.bytes() > 16 {
            return Err(Refusal::Operands);
        }
        Ok(self.each(elements, ty, resolve)?.into_iter().flat_map(|it| it.rows(ty)).collect())
    }

    /// Resolves the address, and describes the access.
    fn locate(&mut self, access: Access, operand: &Operand, action: Action) -> Resolved<Location> {
        let Access { ty, count, order, .. } = access;
        let address = self.address(operand)?;
        let space = match (access.space, address.home) {
            (Some(Space::Const), _) if action.writes() => return Err(Refusal::Unsupported),
            (space, None) | (space @ Some(Space::Const), Some(Space::Global)) => space,
            // A function's parameters lie in its frame.
            (None, home) | (Some(Space::Param), home @ Some(Space::Local)) => home,
            (space, home) if space == home => space,
            _ => return Err(Refusal::Operands),
        };
        let is_field = action == Action::Store && self.stores_a_field(operand);
        let transfer =
            Transfer { address, space, elements: count, len: ty.bytes().min(8), is_field };
        self.uses.effect = match action {
            Action::Load => Effect::Loads(transfer),
            Action::Store => Effect::Stores(transfer),
            _ => Effect::Publishes,
        };
        self.uses.synchronises = order.is_strong();

        let (idiom, is_volatile) = (self.idiom(), order == Order::Volatile);
        // An atomic load and an atomic store do not make an atomic update.
        let updates = matches!(idiom, Idiom::Update | Idiom::TestThenSet | Idiom::Claim);
        let may_be_local = access.space.is_none_or(|space| space == Space::Local);
        let touch = Touch {
            scope: (order.is_strong() || action == Action::Update).then_some(access.scope),
            needs_no_fence: order.acquires(),
            overwrites: action == Action::Store && (is_volatile || order.is_strong() && updates),
            is_volatile,
            idiom,
            indexing: self.provenance().indexing(operand),
            array: if may_be_local { self.local_array(operand) } else { None },
            ..Touch::plain(self.site(), space, count * ty.bytes(), action)
        };
        self.whole.traits.orders_blocks |= order.releases();
        self.whole.traits.overwrites |= touch.overwrites;
        Ok(Location { address, access, touch })
    }

    /// Notes a load of `result`: from this offset in the kernel's arguments, or else from memory.
    fn note_pointer(&mut self, result: &Operand, ty: Type, argument: Option<usize>) {
        if ty.bits() >= 64 && self.dataflow.addresses_a_write(result) {
            match (&mut self.whole.outputs, argument) {
                (Some(outputs), Some(offset)) => outputs.push(offset),
                (outputs, _) => *outputs = None,
            }
        }
    }
}

fn reduction(operator: AtomicOp, ty: Type) -> Option<Reduction> {
    match operator {
        AtomicOp::Add if ty.is_integer() => Some(Reduction::Add { bits: ty.bits() }),
        AtomicOp::Min if ty.is_integer() => Some(Reduction::Min(ty)),
        AtomicOp::Max if ty.is_integer() => Some(Reduction::Max(ty)),
        AtomicOp::And => Some(Reduction::And),
        AtomicOp::Or => Some(Reduction::Or),
        AtomicOp::Xor => Some(Reduction::Xor),
        _ => None,
    }
}
