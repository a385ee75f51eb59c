//! The scalar executor: it runs any instruction, lane by lane.

mod arithmetic;
mod atomic;
mod bulk;
mod copy;
mod frame;
mod mbarrier;
mod moves;
mod spaces;
mod tensor;
mod transfer;

pub use arithmetic::watch_divisor;

use super::{Context, Op};
use crate::isa::Scope;
use crate::kernel::Fault;
use crate::observe::PartialBarrier;
use crate::program::{Action, Operation, Site};
use crate::ptx::Type;
use crate::registers::{LANES, Mask, lanes};
use crate::state::{Flow, Stop};

/// The closure for the instruction at `site`.
pub fn prepare(operation: Operation, site: Site) -> Op {
    use Operation::*;
    match operation {
        Compute { arithmetic, results, sources } => {
            arithmetic::compute(&arithmetic, &results, &sources)
        }
        Move { results, sources } => {
            infallible(move |cx, mask| cx.move_rows(&results, &sources, mask))
        }
        Pack { whole, parts, part } => {
            infallible(move |cx, mask| cx.pack(&whole, &parts, part, mask))
        }
        Unpack { whole, parts, part } => {
            infallible(move |cx, mask| cx.unpack(&whole, &parts, part, mask))
        }
        ReadClock { result, clock } => {
            infallible(move |cx, mask| cx.read_clock(result, clock, mask))
        }
        ActiveMask { result } => infallible(move |cx, mask| {
            cx.warp.registers.set_all(result, mask, &[mask.into(); LANES])
        }),

        IsInSpace { result, address, space, whole_cluster } => {
            infallible(move |cx, mask| cx.is_in_space(result, address, space, whole_cluster, mask))
        }
        MapToRank { result, address, rank } => {
            infallible(move |cx, mask| cx.map_to_rank(result, address, rank, mask))
        }
        RankOf { result, address } => infallible(move |cx, mask| cx.rank_of(result, address, mask)),
        StackAllocate { result, size, align } => frame::allocate(site, result, size, align),
        StackSave { result } => frame::save(site, result),
        StackRestore { saved } => frame::restore(site, saved),

        Load { location, results, may_poll } => {
            Box::new(move |cx, mask| cx.load(&location, &results, may_poll, mask))
        }
        Store { location, sources } => {
            Box::new(move |cx, mask| cx.store(&location, &sources, mask))
        }
        Atomic(atomic) => Box::new(move |cx, mask| cx.atomic(&atomic, mask)),
        Fence(scope) => infallible(move |cx, mask| cx.fence(mask, scope)),
        ProxyFence => infallible(|cx, _| cx.core.observer.proxy_fence(cx.warp.id)),
        Sample(it, access) => Box::new(move |cx, mask| cx.sample(it, &access, mask)),
        Surface(it, access) => Box::new(move |cx, mask| cx.surface(it, &access, mask)),

        StartCopy { to, from, size, limit } => copy::start(site, to, from, size, limit),
        CommitCopies => infallible(|cx, mask| cx.warp.copies.groups.commit(mask)),
        WaitForCopies { spared } => Box::new(move |cx, mask| cx.deliver_copies(mask, spared)),
        PostCopies => Box::new(|cx, mask| cx.land_copies(mask, None, Action::Post)),
        BulkCopy(copy) => Box::new(move |cx, mask| {
            lanes(mask).try_for_each(|lane| cx.copy_in_bulk(site, &copy, lane))
        }),
        TensorCopy(copy) => Box::new(move |cx, mask| {
            lanes(mask).try_for_each(|lane| cx.copy_tensor(site, &copy, lane))
        }),
        CommitBulkCopies => infallible(|cx, mask| cx.warp.bulk_stores.groups.commit(mask)),
        WaitForBulkCopies { spared } => {
            Box::new(move |cx, mask| cx.finish_bulk_stores(mask, Some(spared)))
        }
        Mbarrier(mbarrier) => Box::new(move |cx, mask| cx.mbarrier(&mbarrier, mask)),
        PendingCount { result, token } => {
            infallible(move |cx, mask| cx.pending_count(result, token, mask))
        }

        Matrix(operation) => Box::new(move |cx, mask| cx.matrix(&operation, site, mask)),
        ClusterArrive => infallible(|cx, mask| {
            cx.warp.cluster_arrived |= mask;
            cx.core.observer.barrier_reached(cx.warp.id, mask, PartialBarrier::Cluster);
        }),
        // A thread that sleeps is waiting for something, so its loop should let others run.
        Sleep => infallible(|cx, mask| {
            cx.warp.polls += 1;
            cx.warp.dozing |= cx.warp.awaited.map_or(0, |_| mask);
        }),
        Trap => Box::new(move |cx, mask| cx.trap(site, mask)),
        Both(operations) => {
            let [first, second] = operations.map(|operation| prepare(operation, site));
            Box::new(move |cx, mask| first(cx, mask).and_then(|()| second(cx, mask)))
        }
    }
}

/// An instruction that cannot fault.
fn infallible(work: impl Fn(&mut Context, Mask) + Send + Sync + 'static) -> Op {
    Box::new(move |cx, mask| {
        work(cx, mask);
        Ok(())
    })
}

impl Context<'_> {
    fn fence(&mut self, mask: Mask, scope: Scope) {
        std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
        self.core.observer.fence(self.warp.id, mask, scope);
    }

    fn trap(&self, site: Site, mask: Mask) -> Flow {
        let (place, kernel) = (self.grid.place(site), &self.grid.launch.kernel.name);
        let (file, line, thread) = (place.file(), place.line(), self.name(mask));
        self.grid.host.tell(&format!("{file}:{line}: {thread} trapped in kernel `{kernel}`"));
        Err(Stop::new(Fault::Trap, None))
    }
}

/// Keeps the bits that a value of type `ty` has.
#[inline(always)]
fn truncate(value: u64, ty: Type) -> u64 {
    value & u64::MAX >> 64u32.saturating_sub(ty.bits())
}

/// Widens a value of type `ty` to 64 bits, as it is when a wider register receives it.
#[derive(Clone, Copy)]
struct Extension {
    unused: u32,
    is_signed: bool,
}

impl Extension {
    fn of(ty: Type) -> Self {
        Self { unused: 64u32.saturating_sub(ty.bits()), is_signed: ty.is_signed() }
    }

    #[inline(always)]
    fn apply(self, value: u64) -> u64 {
        let high = value << self.unused;
        if self.is_signed { (high as i64 >> self.unused) as u64 } else { high >> self.unused }
    }
}
