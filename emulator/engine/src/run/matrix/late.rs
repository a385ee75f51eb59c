//! The sums of a `wgmma` come only when its warp waits for them.
//!
//! Until then their registers hold stand-ins, which read as NaN. PTX copies such registers freely,
//! for it is the assembler that keeps them in place. So the wait looks for stand-ins everywhere.

use crate::isa::Slice;
use crate::layout::SharedAddress;
use crate::program::{Effect, MatrixOperation, Operation, Uses};
use crate::ptx::Space;
use crate::registers::{FULL, Register};
use crate::run::Context;
use crate::semantics;
use crate::state::{Origin, PendingProduct, Severity, Source, Taint};

impl Context<'_> {
    /// Takes out the `count` oldest products, and puts their sums in the place of their stand-ins.
    pub(super) fn deliver_products(&mut self, count: usize) -> Vec<PendingProduct> {
        self.work_out_products(count);
        let ended = Vec::from_iter(self.warp.products.pending.drain(..count));
        self.warp.products.is_fenced = false;
        for slice in self.warp.registers.narrow_rows().filter(|_| count > 0) {
            if let Some((at, index)) = PendingProduct::find(&ended, slice) {
                *slice = ended[at].sums[index];
                self.warp.products.untouched.extend((index == 0).then_some(*slice));
            }
        }
        ended
    }

    /// Works out the sums of the `count` oldest products, from what shared memory holds now.
    fn work_out_products(&mut self, count: usize) {
        let (all, memory) =
            (&mut self.warp.products.pending, &self.shared[self.warp.id.rank].words);
        for at in 0..count {
            let (it, later) = all[at..].split_first_mut().expect("there are so many");
            if !it.is_done {
                work_out(it, memory);
            }
            for slice in later.iter_mut().flat_map(|later| &mut later.sums) {
                if let Some((_, index)) = PendingProduct::find(std::slice::from_ref(it), slice) {
                    *slice = it.sums[index];
                }
            }
        }
    }

    /// An instruction is about to run while products are under way.
    pub fn mind_products(&mut self, operation: Option<&Operation>, uses: &Uses) {
        let is_narrow = |register: &Register| matches!(register, Register::Narrow(_));
        let carries = match (operation, uses.effect) {
            (Some(Operation::Matrix(MatrixOperation::Start(_))), _) => return,
            (Some(Operation::Move { results, .. }), _) if results.iter().all(is_narrow) => return,
            (_, Effect::Stores(it)) => !matches!(it.space, Some(Space::Global | Space::Shared)),
            (_, effect) => matches!(effect, Effect::Moves),
        };
        uses.reads.iter().for_each(|&(register, _)| self.use_early(register, carries));
    }

    /// If `register` holds a stand-in, it now counts as undefined. An instruction that merely `carries`
    /// it where the wait would not find it gets the sums, as the assembler would wait for them there.
    pub(super) fn use_early(&mut self, register: Register, carries: bool) {
        let Register::Narrow(row) = register else { return };
        if !PendingProduct::may_be_stand_in(self.warp.registers.get(register, 0) as u32) {
            return;
        }
        let slice: &Slice = self.warp.registers.values(row);
        let Some((at, index)) = PendingProduct::find(&self.warp.products.pending, slice) else {
            return;
        };
        if self.core.observer.checks_sync() {
            let PendingProduct { site, group, .. } = self.warp.products.pending[at];
            let origin = Origin::InFlight { site, group, read: None };
            let taint = Taint { bits: u32::MAX.into(), origin, severity: Severity::Copied };
            self.warp.undefined.taint_the_rest(register, taint);
        }
        if carries {
            self.work_out_products(at + 1);
            self.warp.registers.set_row(row, FULL, self.warp.products.pending[at].sums[index]);
        }
    }
}

fn work_out(it: &mut PendingProduct, memory: &[u128]) {
    let [mut a, b] = it.factors.each_ref().map(|factor| match factor {
        Source::Held(slices) => slices.clone(),
        Source::Shared(pieces) => pieces.assemble(|piece| {
            memory[SharedAddress::decode(pieces.addresses[piece] as u32).offset / 16]
        }),
    });
    if it.is_negated {
        let element = it.product.a.element;
        let signs = (u32::MAX / element.mask() as u32) << (element.bits() - 1);
        a.as_flattened_mut().iter_mut().for_each(|word| *word ^= signs);
    }
    semantics::multiply(&it.product, [&a, &b], &mut it.sums);
    it.is_done = true;
}
