//! The loop that runs a warp.
//!
//! Lanes at the same place form a group. A branch splits a group; the group that is furthest
//! behind always runs next, so the parts meet again where their paths do. A group that polls memory
//! steps aside, which lets lanes of one warp wait for each other as they can since Volta.

use std::cmp::Reverse;

use report::Finding;
use report::settings::Check;

use super::{Context, Prepared, UsualEnd};
use crate::kernel::Fault;
use crate::program::{BasicBlock, End, Pc};
use crate::registers::{FULL, Mask, Predicate, Register, first_lane, mask_where};
use crate::state::{Flow, Group, Stop, Warp};

/// The basic blocks that a warp may run in one turn.
pub const FUEL: u32 = 1 << 14;
/// After this many fruitless looks at memory, a loop counts as waiting for another thread.
const POLLS: u32 = 8;

/// How a warp's turn ended.
pub enum Turn {
    /// Each lane has exited or waits at a barrier or a collective.
    Blocked,
    Polled,
    Expired,
}

impl Warp {
    /// Takes all ready lanes at the place that is furthest behind.
    pub(super) fn next_group(&mut self) -> Option<Group> {
        if self.ready.len() <= 1 {
            return self.ready.pop();
        }
        let place = |group: &Group| (Reverse(group.depth), group.pc);
        let mut next = *self.ready.iter().min_by_key(|group| place(group))?;
        self.ready.retain(|group| {
            let joins = place(group) == place(&next);
            next.lanes |= if joins { group.lanes } else { 0 };
            !joins
        });
        Some(next)
    }
}

impl Context<'_> {
    pub fn take_turn(&mut self) -> Flow<Turn> {
        if self.core.schedule.is_some() {
            return self.take_scheduled_turn();
        }
        let warp = &mut *self.warp;
        if !warp.parked.is_empty() {
            warp.ready.append(&mut warp.parked);
        }
        warp.polls = 0;
        let mut fuel = FUEL;
        while let Some(group) = self.warp.next_group() {
            self.advance(group, &mut fuel)?;
            if fuel == 0 {
                if self.warp.parked.is_empty() || self.warp.ready.is_empty() {
                    return Ok(Turn::Expired);
                }
                fuel = FUEL; // The lanes that stepped aside may be waiting for these.
            }
        }
        Ok(if self.warp.parked.is_empty() { Turn::Blocked } else { Turn::Polled })
    }

    /// Runs `group` until it splits, waits or ends, or another group should have its say.
    fn advance(&mut self, mut group: Group, fuel: &mut u32) -> Flow {
        let (program, code) = (self.grid.program, &self.code.blocks[..]);
        let blocks = &program.blocks[..code.len()];
        loop {
            *fuel -= 1;
            let (block, prepared) = (&blocks[group.pc as usize], &code[group.pc as usize]);
            if block.draws_ticket && self.grid.launch.cooperative {
                *fuel = 0; // The other warps of the grid get to draw before this one does again.
            }
            let Some(next) = self.run_block(block, prepared, group)? else { return Ok(()) };
            let loops = next <= group.pc;
            group.pc = next;
            if loops && (self.warp.polls >= POLLS || *fuel < FUEL / 2 && program.traits.listens) {
                // Without polls it has merely run for long, and that ends the turn.
                *fuel = if self.warp.polls >= POLLS { *fuel } else { 0 };
                self.warp.polls = 0;
                self.warp.parked.push(group);
                return Ok(());
            }
            if *fuel == 0 || !self.warp.ready.is_empty() {
                self.warp.ready.push(group);
                return Ok(());
            }
        }
    }

    /// Runs one basic block. Returns where the group goes on, if it stays whole and need not wait.
    #[inline(always)]
    pub(super) fn run_block(
        &mut self,
        block: &BasicBlock,
        prepared: &Prepared,
        group: Group,
    ) -> Flow<Option<Pc>> {
        if block.needs_whole_warp && group.lanes != FULL && self.may_be_joined(group) {
            self.warp.parked.push(group);
            return Ok(None);
        }
        self.core.observer.basic_block_starts(self.warp, group);
        self.run_steps(block, prepared, group)?;

        let taken = self.lanes_where(block.guard, group.lanes);
        self.core.observer.basic_block_ran(self.warp, group, block, taken);
        match (&block.end, prepared.end) {
            _ if taken == 0 => Ok(Some(block.next)),
            (&End::Jump(target), _) if taken == group.lanes => Ok(Some(target)),
            (_, UsualEnd::Barrier(_)) if taken == group.lanes => {
                self.warp.waiting.push(group);
                Ok(None)
            }
            // Going back is the end of a loop's round, where lanes may have to step aside.
            (End::Collective(collective), UsualEnd::Shuffle(route))
                if taken == FULL && block.next > group.pc =>
            {
                self.shuffle_whole_warp(collective, route);
                Ok(Some(block.next))
            }
            _ => {
                if taken != group.lanes {
                    let lanes = group.lanes & !taken;
                    self.warp.ready.push(Group { lanes, pc: block.next, ..group });
                }
                self.end_block(block, Group { lanes: taken, ..group }).map(|()| None)
            }
        }
    }

    /// Whether more lanes may yet come to where `group` is, and are not held up like it elsewhere.
    #[cold]
    fn may_be_joined(&self, group: Group) -> bool {
        let is_held = |other: &Group| self.grid.program.blocks[other.pc as usize].needs_whole_warp;
        !self.warp.ready.is_empty()
            || self.warp.parked.iter().any(|other| other.pc == group.pc || !is_held(other))
    }

    /// Those of `lanes` in which `guard` holds.
    #[inline(always)]
    fn lanes_where(&self, guard: Predicate, lanes: Mask) -> Mask {
        if guard == Predicate::ALWAYS { lanes } else { lanes & self.warp.registers.test(guard) }
    }

    #[inline(always)]
    fn run_steps(&mut self, block: &BasicBlock, prepared: &Prepared, group: Group) -> Flow {
        if self.core.observer.follows_values || self.grid.program.traits.starts_products {
            return self.run_steps_following(block, group);
        }
        let lanes = group.lanes;
        let mut steps = prepared.steps.iter();
        while let Some(step) = steps.next() {
            if let Some(more) = step.run_fused(self, lanes) {
                steps.nth(more - 1);
                continue;
            }
            let active = self.lanes_where(step.guard, lanes);
            if active != 0 {
                (step.op)(self, active)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn end_block(&mut self, block: &BasicBlock, group: Group) -> Flow {
        match &block.end {
            End::Jump(target) => self.warp.ready.push(Group { pc: *target, ..group }),
            End::Switch(index, targets) => self.switch(block, group, *index, targets)?,
            End::Call(call) => self.call(block, call, group)?,
            End::Return => self.return_from_call(group),
            End::Barrier(_) => self.warp.waiting.push(group),
            End::Collective(collective) => self.join_collective(collective, group),
            End::Exit => {
                self.core.observer.lanes_exit(self.grid, self.warp, group.lanes);
                self.warp.unwind(self.grid.program, group.lanes);
                self.warp.live &= !group.lanes;
                self.settle_collectives();
            }
        }
        Ok(())
    }

    fn switch(
        &mut self,
        block: &BasicBlock,
        group: Group,
        index: Register,
        targets: &[Pc],
    ) -> Flow {
        for (value, lanes) in self.partition(index, group.lanes) {
            let Some(&pc) = targets.get(value as u32 as usize) else {
                let label =
                    format!("{} picks entry {value} of {}", self.name(lanes), targets.len());
                let finding = Finding::new(Check::Memory, "a jump past the end of its table");
                return Err(Stop::new(
                    Fault::InvalidPc,
                    finding.label(self.grid.place(block.last_site()), label),
                ));
            };
            self.warp.ready.push(Group { lanes, pc, ..group });
        }
        if self.warp.ready.last().is_some_and(|last| last.lanes != group.lanes) {
            self.core.observer.table_diverged(block);
        }
        Ok(())
    }

    /// Each value that `register` has among `lanes`, with the lanes that have it.
    pub fn partition(
        &self,
        register: Register,
        mut lanes: Mask,
    ) -> impl Iterator<Item = (u64, Mask)> + use<> {
        let values = self.warp.registers.get_all(register);
        std::iter::from_fn(move || {
            let value = (lanes != 0).then(|| values[first_lane(lanes)])?;
            let equal = lanes & mask_where(|lane| values[lane] == value);
            lanes &= !equal;
            Some((value, equal))
        })
    }
}
