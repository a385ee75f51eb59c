//! Follows values that a shuffle took from a lane that was not there.
//!
//! Taking such a value is common and harmless: half the lanes of a warp reduction compute rubbish
//! that nobody keeps. It becomes a mistake when it reaches memory.

use std::collections::HashMap;

use crate::machine::program::{BasicBlock, Passage, Site, Uses};
use crate::machine::registers::{LANES, Mask, Register, Registers, first_lane, mask_where};
use crate::machine::run::{Context, Flow};
use crate::report::Finding;
use crate::settings::Check;

/// The lanes of each of a warp's registers that hold an undefined value.
#[derive(Default)]
pub struct Undefined {
    lanes: HashMap<Register, Mask>,
    /// The first shuffle that made one, the lane that asked, and the lane that was absent.
    origin: (Site, usize, usize),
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
        self.lanes.get(&register).copied().unwrap_or(0)
    }

    /// Of the `written` lanes of `register`, makes exactly those in `undefined` so. A condition is
    /// never undefined: whether it matters cannot be told.
    pub fn set(&mut self, register: Register, written: Mask, undefined: Mask) {
        if (undefined != 0 || !self.is_empty()) && !matches!(register, Register::Predicate(_)) {
            match self.get(register) & !written | undefined & written {
                0 => self.lanes.remove(&register),
                lanes => self.lanes.insert(register, lanes),
            };
        }
    }

    /// The lanes in which an instruction passes on an undefined value.
    fn passed(&self, uses: &Uses, registers: &Registers) -> Mask {
        let defined_zero =
            |register| mask_where(|lane| registers.get(register, lane) == 0) & !self.get(register);
        match (uses.passage, &uses.reads[..]) {
            (Passage::Selects, &[a, b, Register::Predicate(choice)]) => {
                self.get(a) & registers.test(choice) | self.get(b) & !registers.test(choice)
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
        if self.core.observer.sync.is_none() || present == Mask::MAX && undefined.is_empty() {
            return;
        }
        let bad = !present | undefined.get(value);
        let taken = some & mask_where(|lane| bad >> sources[lane] & 1 == 1);
        if taken != 0 && undefined.is_empty() {
            undefined.origin = (site, first_lane(taken), sources[first_lane(taken)] as usize);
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
            }
        }
        Ok(())
    }

    fn report_undefined(&mut self, site: Site, lanes: Mask) {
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
