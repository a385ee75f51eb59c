//! Follows values that a shuffle took from a lane that was not there, or that a speculative load took
//! from unwritten memory.
//!
//! Taking such a value is common and harmless: half the lanes of a warp reduction compute rubbish
//! that nobody keeps. It becomes a mistake when it reaches memory.

use std::collections::HashMap;

use crate::machine::program::{BasicBlock, End, Passage, Site, Uses};
use crate::machine::registers::{
    LANES, Mask, Predicate, Register, Registers, first_lane, mask_where,
};
use crate::machine::run::{Context, Flow};
use crate::report::Finding;
use crate::settings::Check;

/// The lanes of each of a warp's registers that hold an undefined value.
#[derive(Default)]
pub struct Undefined {
    lanes: HashMap<Register, Mask>,
    /// The first shuffle that made one, the lane that asked, and the lane that was absent.
    origin: (Site, usize, usize),
    /// The latest load that made one, if that came after, and what to say of it.
    load: Option<(Site, Finding)>,
    /// The elements and the lanes in which the load at hand has made one.
    offered: Vec<(usize, Mask)>,
}

/// A condition and its negation are one register.
fn key(register: Register) -> Register {
    match register {
        Register::Predicate(predicate) => Register::Predicate(Predicate { invert: 0, ..predicate }),
        _ => register,
    }
}

impl Undefined {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    pub fn clear(&mut self) {
        if !self.is_empty() {
            self.lanes.clear();
        }
    }

    fn get(&self, register: Register) -> Mask {
        self.lanes.get(&key(register)).copied().unwrap_or(0)
    }

    /// Of the `written` lanes of `register`, makes exactly those in `undefined` so.
    pub fn set(&mut self, register: Register, written: Mask, undefined: Mask) {
        if undefined != 0 || !self.is_empty() {
            match self.get(register) & !written | undefined & written {
                0 => self.lanes.remove(&key(register)),
                lanes => self.lanes.insert(key(register), lanes),
            };
        }
    }

    /// The load at `site` finds an element unwritten.
    pub(super) fn offer(
        &mut self,
        site: Site,
        element: usize,
        lane: usize,
        describe: impl FnOnce() -> Finding,
    ) {
        if self.offered.is_empty() {
            self.load = Some((site, describe()));
        }
        self.offered.push((element, 1 << lane));
    }

    /// The lanes in which an instruction passes on an undefined value.
    fn passed(&self, uses: &Uses, registers: &Registers) -> Mask {
        let defined_zero =
            |register| mask_where(|lane| registers.get(register, lane) == 0) & !self.get(register);
        let defined_true = |register| !defined_zero(register) & !self.get(register);
        match (uses.passage, &uses.reads[..]) {
            _ if self.is_empty() => 0,
            (Passage::Selects, &[a, b, condition @ Register::Predicate(choice)]) => {
                let (first, differ) = (
                    registers.test(choice),
                    mask_where(|lane| registers.get(a, lane) != registers.get(b, lane)),
                );
                let is_open = differ | self.get(a) | self.get(b);
                self.get(a) & first | self.get(b) & !first | self.get(condition) & is_open
            }
            (Passage::Alternates, &[a, b]) => {
                self.get(a) & !defined_true(b) | self.get(b) & !defined_true(a)
            }
            (Passage::Multiplies, &[a, b]) => {
                self.get(a) & !defined_zero(b) | self.get(b) & !defined_zero(a)
            }
            (_, reads) => reads.iter().fold(0, |lanes, &register| lanes | self.get(register)),
        }
    }
}

impl Context<'_> {
    /// The lanes in `some` take `value` from their `sources`, of which those in `present` are there.
    #[inline]
    pub fn trace_shuffle(
        &mut self,
        site: Site,
        [value, result]: [Register; 2],
        some: Mask,
        present: Mask,
        sources: &[u32; LANES],
    ) {
        let undefined = &mut self.warp.undefined;
        let absent = if self.core.observer.sync.is_some() { !present } else { 0 };
        if absent == 0 && undefined.is_empty() {
            return;
        }
        let bad = absent | undefined.get(value);
        let taken = some & mask_where(|lane| bad >> sources[lane] & 1 == 1);
        let made = taken & mask_where(|lane| absent >> sources[lane] & 1 == 1);
        if made != 0 && (undefined.load.take().is_some() || undefined.is_empty()) {
            undefined.origin = (site, first_lane(made), sources[first_lane(made)] as usize);
        }
        undefined.set(result, some, taken);
    }

    /// Runs a basic block's steps, while the warp holds undefined values.
    #[cold]
    pub fn run_steps_tracing(&mut self, block: &BasicBlock, lanes: Mask) -> Flow {
        for (step, uses) in block.steps.iter().zip(&block.uses) {
            let active = lanes & self.warp.registers.test(step.guard);
            if active != 0 {
                let passed = active & self.warp.undefined.passed(uses, &self.warp.registers);
                if passed != 0 && uses.passage == Passage::Publishes {
                    self.report_undefined(uses.site, passed);
                }
                uses.writes
                    .iter()
                    .for_each(|&register| self.warp.undefined.set(register, active, passed));
                (step.op)(self, active)?;
                while let Some((element, lanes)) = self.warp.undefined.offered.pop() {
                    self.warp.undefined.set(uses.writes[element], lanes, lanes);
                }
            }
        }
        let doubtful = lanes & self.warp.undefined.get(Register::Predicate(block.guard));
        if doubtful != 0
            && let Some(store) = self.store_decided_by(block)
        {
            self.report_undefined(store, doubtful);
        }
        Ok(())
    }

    /// The store in the body of the `if` that ends `block`, unless further conditions guard it.
    fn store_decided_by(&self, block: &BasicBlock) -> Option<Site> {
        let (End::Jump(target), blocks) = (&block.end, &self.grid.program.blocks) else {
            return None;
        };
        let (body, _) = [(block.next, *target), (*target, block.next)]
            .into_iter()
            .find(|&(body, after)| blocks[body as usize].successors() == [after])?;
        let mut steps = blocks[body as usize].steps.iter().zip(&blocks[body as usize].uses);
        steps.find_map(|(step, uses)| {
            (step.guard == Predicate::ALWAYS && uses.passage == Passage::Publishes)
                .then_some(uses.site)
        })
    }

    fn report_undefined(&mut self, site: Site, lanes: Mask) {
        if let Some((load, finding)) = &self.warp.undefined.load {
            return self.core.observer.findings.add(Check::Init, [*load; 2], || finding.clone());
        }
        let (shuffle, asker, absent) = self.warp.undefined.origin;
        let (grid, asker, storer) = (self.grid, self.name(1 << asker), self.name(lanes));
        self.core.observer.findings.add(Check::Sync, [shuffle; 2], || {
            Finding::new(Check::Sync, "a shuffle reads a lane that takes no part")
                .label(grid.place(shuffle), format!("{asker} reads lane {absent}"))
                .label(grid.place(site), format!("{storer} stores a result that depends on such a value"))
                .note("a lane that has exited, or that the mask leaves out, gives an undefined value")
                .help("keep every lane in the shuffle, and give those without data a neutral value such as 0")
        });
    }
}
