//! What each instruction makes of undefined bits.

use crate::layout::split_local;
use crate::program::{BasicBlock, Effect, Transfer, Uses};
use crate::ptx::Space;
use crate::registers::{LANES, Mask, Predicate, Register, each_lane, lanes};
use crate::run::{Context, GuardedOp};
use crate::state::{Flow, Group, Location, Origin, Severity, Taint, Taints, Undefined};

/// A source of the instruction at hand that has undefined bits.
struct Source {
    register: Register,
    /// The bits that the instruction reads.
    width: u64,
    taints: Taints,
}

impl Context<'_> {
    /// Runs a basic block's steps, and follows undefined bits and unfinished sums through them.
    pub fn run_steps_following(&mut self, block: &BasicBlock, group: Group) -> Flow {
        if !self.warp.undefined.is_empty() {
            self.warp.undefined.rejoin(group);
        }
        let mut steps =
            self.code.blocks[group.pc as usize].steps.iter().zip(&block.uses).enumerate();
        while let Some((index, (step, uses))) = steps.next() {
            if !self.warp.products.pending.is_empty() {
                self.mind_products(Some(&block.steps[index].operation), uses);
            } else if self.warp.undefined.is_empty()
                && let Some(more) = step.run_fused(self, group.lanes)
            {
                steps.nth(more - 1);
                continue;
            }
            let active = group.lanes & self.warp.registers.test(step.guard);
            if active == 0 {
                continue;
            }
            if self.warp.undefined.is_empty() || matches!(uses.effect, Effect::Mingles) {
                (step.op)(self, active)?;
            } else if !self.warp.undefined.concerns(uses) {
                uses.writes.iter().for_each(|&result| self.warp.undefined.define(result, active));
                (step.op)(self, active)?;
            } else {
                self.follow(step, uses, active)?;
            }
            while let Some((element, lane, taint)) = self.warp.undefined.loaded.pop() {
                // A divisor that is itself undefined is the cause, even if it happens to be zero.
                let is_news = |register| {
                    self.warp.undefined.get(Location::Register(register), lane).is_none()
                };
                if let Some(&register) = uses.writes.get(element).filter(|&&it| is_news(it)) {
                    self.warp.undefined.put(Location::Register(register), lane, Some(taint));
                }
            }
        }
        if !self.warp.products.pending.is_empty() {
            self.mind_products(None, &block.ending);
        }
        if !self.warp.undefined.is_empty() {
            self.follow_branch(block, group.lanes);
        }
        Ok(())
    }

    #[cold]
    fn follow(&mut self, step: &GuardedOp, uses: &Uses, active: Mask) -> Flow {
        let sources = self.tainted_sources(uses, active);
        let worst = each_lane(|lane| {
            sources.iter().filter_map(|source| source.taints[lane]).reduce(Taint::merge)
        });
        let spread = || worst.map(|taint| taint.map(Taint::spread));
        let results = match uses.effect {
            Effect::Loads(transfer) => self.taints_loaded(transfer, uses, spread()),
            Effect::Stores(transfer) => {
                self.store_taints(transfer, uses, active);
                Vec::new()
            }
            _ if sources.is_empty() => Vec::new(),
            Effect::Moves | Effect::Scales | Effect::Computes => {
                let changes = self.probe(step, uses, active, &sources)?;
                let result = |lane: usize, changed| {
                    let is_lost = |source: &Source| {
                        source.taints[lane].is_some_and(|taint| taint.bits == source.width)
                    };
                    let taint = worst[lane]?;
                    match uses.effect {
                        Effect::Moves => taint.on(changed),
                        Effect::Computes if sources.iter().any(is_lost) => Some(taint.spread()),
                        _ => taint.spread().on(changed),
                    }
                };
                changes.iter().map(|row| each_lane(|lane| result(lane, row[lane]))).collect()
            }
            Effect::Publishes => {
                if let Some((lane, taint)) = first(&worst, active) {
                    self.report_undefined(taint.origin, uses.site, lane);
                }
                Vec::new()
            }
            Effect::Opaque | Effect::Mingles => vec![spread(); uses.writes.len()],
        };
        for (index, &register) in uses.writes.iter().enumerate() {
            self.warp.undefined.assign(register, active, |lane| results.get(index)?[lane]);
        }
        let outcome = (step.op)(self, active);
        self.warp.undefined.forget_blanks();
        outcome
    }

    fn tainted_sources(&self, uses: &Uses, active: Mask) -> Vec<Source> {
        let sources = uses.reads.iter().filter_map(|&(register, ty)| {
            let (all, width) = (self.warp.undefined.of(register)?, low_bits(ty.bits()));
            let mut taints = Taints::default();
            for lane in lanes(active) {
                taints[lane] = all[lane].and_then(|taint| taint.on(taint.bits & width));
                if !matches!(uses.effect, Effect::Moves) {
                    taints[lane] = taints[lane].map(|taint| taint.used_at(uses.site));
                }
            }
            first(&taints, active).map(|_| Source { register, width, taints })
        });
        sources.collect()
    }

    /// The bits of each result that depend on undefined ones. To find them, it runs the instruction
    /// with the undefined bits as they are, all clear and all set, and then puts everything back.
    fn probe(
        &mut self,
        step: &GuardedOp,
        uses: &Uses,
        active: Mask,
        sources: &[Source],
    ) -> Flow<Vec<[u64; LANES]>> {
        let touched = sources.iter().map(|source| source.register);
        let touched = touched.chain(uses.writes.iter().copied());
        let saved: Vec<_> = touched
            .chain([Register::Predicate(Predicate::CARRY)])
            .map(|register| (register, self.warp.registers.get_all(register)))
            .collect();
        let mut run_with = |fill: fn(u64, u64) -> u64| -> Flow<Vec<_>> {
            for (source, (_, values)) in sources.iter().zip(&saved) {
                let bits = |lane: usize| source.taints[lane].map_or(0, |taint| taint.bits);
                let filled = each_lane(|lane| fill(values[lane], bits(lane)));
                self.warp.registers.set_all(source.register, active, &filled);
            }
            (step.op)(self, active)?;
            self.warp.undefined.loaded.clear();
            let registers = &mut self.warp.registers;
            let results = uses.writes.iter().map(|&result| registers.get_all(result)).collect();
            saved.iter().for_each(|(register, row)| registers.set_all(*register, active, row));
            Ok(results)
        };
        let real = run_with(|value, _| value)?;
        let clear = run_with(|value, bits| value & !bits)?;
        let set = run_with(|value, bits| value | bits)?;
        let changes = real.iter().zip(clear).zip(set).map(|((real, clear), set)| {
            each_lane(|lane| real[lane] ^ clear[lane] | real[lane] ^ set[lane])
        });
        Ok(changes.collect())
    }

    /// The taints that a load brings from local memory, or has from its `address`. Those from other
    /// memory are the init check's to add.
    fn taints_loaded(&self, transfer: Transfer, uses: &Uses, address: Taints) -> Vec<Taints> {
        let undefined = &self.warp.undefined;
        if undefined.local.is_empty() && address.iter().all(Option::is_none) {
            return Vec::new();
        }
        let starts = self.local_addresses(transfer);
        let element = |index| {
            each_lane(|lane| {
                address[lane]
                    .or_else(|| undefined.get(transfer.location(starts[lane]?, index), lane))
            })
        };
        (0..uses.writes.len()).map(element).collect()
    }

    /// Keeps the taints that a store takes to local memory, and reports those that it would publish.
    fn store_taints(&mut self, transfer: Transfer, uses: &Uses, active: Mask) {
        let values = &uses.reads[uses.reads.len().saturating_sub(transfer.elements)..];
        let (starts, width) = (self.local_addresses(transfer), low_bits(8 * transfer.len as u32));
        let addresses = self.addresses(transfer.address, transfer.space);
        for lane in lanes(active) {
            if let Some(taint) =
                self.warp.undefined.get(Location::Register(transfer.address.base), lane)
            {
                self.report_undefined(taint.origin, uses.site, lane);
            }
            let taint = |undefined: &Undefined, register| {
                let taint = undefined.get(Location::Register(register), lane)?;
                taint.on(taint.bits & width)
            };
            let is_lost = |&(register, _): &(Register, _)| {
                taint(&self.warp.undefined, register).is_some_and(|taint| taint.bits == width)
            };
            let is_field = transfer.is_field || !values.iter().all(is_lost);
            let is_shared = Space::at(transfer.space, addresses[lane]) == Space::Shared;
            for (index, &(register, _)) in values.iter().enumerate() {
                let undefined = &mut self.warp.undefined;
                let taint = taint(undefined, register);
                if let Some(start) = starts[lane] {
                    undefined.put(transfer.location(start, index), lane, taint);
                    continue;
                }
                let Some(Taint { bits, origin, severity }) = taint else { continue };
                // An unset variable may be staged in shared memory, or be a field that nobody needs.
                let is_unset =
                    severity != Severity::Padding && matches!(origin, Origin::Unset { .. });
                if severity == Severity::Padding
                    || is_unset && (is_shared || is_field && severity == Severity::Copied)
                {
                    let blanks = (0..transfer.len).filter(|at| {
                        bits.to_le_bytes()[*at] == 0xFF
                            || is_unset && severity == Severity::Computed
                    });
                    undefined.blanks.extend(blanks.map(|at| (lane, index * transfer.len + at)));
                    undefined.blanks_origin =
                        undefined.blanks_origin.or(is_unset.then_some(origin));
                } else {
                    self.report_undefined(origin, uses.site, lane);
                }
            }
        }
    }

    /// Where in its local memory each lane's access starts, if it is there.
    pub(super) fn local_addresses(&self, transfer: Transfer) -> [Option<u64>; LANES] {
        self.addresses(transfer.address, transfer.space).map(|address| {
            (Space::at(transfer.space, address) == Space::Local).then_some(split_local(address).0)
        })
    }
}

impl Undefined {
    /// Whether an instruction may meet any undefined bits.
    fn concerns(&self, uses: &Uses) -> bool {
        uses.reads.iter().any(|&(register, _)| self.of(register).is_some())
            || !self.local.is_empty() && matches!(uses.effect, Effect::Loads(_) | Effect::Stores(_))
    }
}

impl Transfer {
    /// Element `index` of an access to local memory at `start`.
    fn location(self, start: u64, index: usize) -> Location {
        Location::Local { address: start.wrapping_add((index * self.len) as u64), len: self.len }
    }
}

/// The lowest of `some` lanes that has a taint.
pub(super) fn first(taints: &Taints, some: Mask) -> Option<(usize, Taint)> {
    lanes(some).find_map(|lane| Some((lane, taints[lane]?)))
}

fn low_bits(count: u32) -> u64 {
    u64::MAX >> u64::BITS.saturating_sub(count)
}
