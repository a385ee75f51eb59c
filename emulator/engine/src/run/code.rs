//! A program made ready to run: a closure for each instruction.

use std::collections::HashMap;

use super::shuffle::Route;
use super::simd::{Fused, Vectoriser};
use super::{Context, scalar};
use crate::isa::CollectiveOp;
use crate::kernel::Kernel;
use crate::program::{Barrier, BasicBlock, End, Preset, Program};
use crate::registers::{FULL, Mask, Predicate, Register};
use crate::state::Flow;

/// What an instruction does to the lanes that run it.
pub type Op<T = Flow> = Box<dyn Fn(&mut Context, Mask) -> T + Send + Sync>;

pub struct Code {
    /// One for each of the program's basic blocks.
    pub blocks: Vec<Prepared>,
}

pub struct Prepared {
    /// One for each step.
    pub steps: Vec<GuardedOp>,
    pub end: UsualEnd,
}

/// The commonest ends of a basic block, where their operands are constants.
#[derive(Clone, Copy)]
pub enum UsualEnd {
    /// The barrier of this number, for the whole block and without a vote.
    Barrier(u32),
    /// A shuffle whose mask names the whole warp.
    Shuffle(&'static Route),
    Other,
}

pub struct GuardedOp {
    pub guard: Predicate,
    pub op: Op,
    /// A faster way to run this step and some after it.
    pub fused: Option<Box<Fused>>,
}

impl Code {
    /// The code of `kernel`, which is made at its first launch.
    pub fn of(kernel: &Kernel) -> &Self {
        let code = kernel.code.get_or_init(|| Box::new(Self::new(&kernel.program)));
        code.downcast_ref().expect("nothing else gives a kernel its code")
    }

    fn new(program: &Program) -> Self {
        let constants = program.presets.iter().filter_map(|&(register, preset)| match preset {
            Preset::Constant(value) => Some((register, value as u32)),
            _ => None,
        });
        let constants = HashMap::from_iter(constants);
        let blocks = program.blocks.iter().map(|block| Prepared {
            steps: prepare(block),
            end: UsualEnd::of(&block.end, &constants).unwrap_or(UsualEnd::Other),
        });
        Self { blocks: blocks.collect() }
    }
}

impl UsualEnd {
    fn of(end: &End, constants: &HashMap<Register, u32>) -> Option<Self> {
        let constant = |register: Register| constants.get(&register).copied();
        match end {
            End::Barrier(barrier)
                if let Barrier::Block { id, threads: None, tally: None, .. } = **barrier =>
            {
                constant(id).map(Self::Barrier)
            }
            End::Collective(it) if let CollectiveOp::Shuffle(direction) = it.operator => {
                let route =
                    direction.usual_route(constant(it.sources[1])?, constant(it.sources[2])?)?;
                (constant(it.members)? == FULL).then_some(Self::Shuffle(route))
            }
            _ => None,
        }
    }
}

fn prepare(block: &BasicBlock) -> Vec<GuardedOp> {
    let mut vectoriser = Vectoriser::new();
    let ops = block.steps.iter().zip(&block.uses).map(|(step, uses)| {
        let general = || scalar::prepare(step.operation.clone(), uses.site);
        let op = vectoriser.as_mut().and_then(|it| it.next(block, general)).unwrap_or_else(general);
        let op = scalar::watch_divisor(op, &step.operation, uses.site);
        GuardedOp { guard: step.guard, op, fused: None }
    });
    let (mut ops, mut start) = (Vec::from_iter(ops), 0);
    while let (Some(op), Some(vectoriser)) = (ops.get_mut(start), &vectoriser) {
        op.fused = vectoriser.fuse(block, start).map(Box::new);
        start += op.fused.as_ref().map_or(1, |fused| fused.len);
    }
    ops
}

impl GuardedOp {
    /// Runs this step and some after it at once, if it can. Returns how many came after it.
    #[inline(always)]
    pub fn run_fused(&self, cx: &mut Context, lanes: Mask) -> Option<usize> {
        let fused = self.fused.as_ref()?;
        (fused.run)(cx, lanes).then(|| fused.len - 1)
    }
}
