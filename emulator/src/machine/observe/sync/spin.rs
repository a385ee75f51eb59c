//! Tells threads that spin from threads that merely take long.
//!
//! A watch has two phases. The first learns which basic blocks run, and from them works out which
//! registers and buffers decide the branches. The second looks for every thread to come back to a
//! state of those registers that it has been in, while those buffers stay as they are. If all do,
//! nothing can ever go another way.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::machine::isa::Builtin;
use crate::machine::observe::{Buffer, Event, Target};
use crate::machine::program::{BasicBlock, Callee, End, Passage, Pc, Program, Site, Slot, Uses};
use crate::machine::registers::{LANES, Mask, Predicate, Register, lanes};
use crate::machine::run::{Group, Warp};
use crate::ptx::Space;

#[derive(Default)]
pub struct Watch {
    orbit: HashSet<Pc>,
    /// The buffers that each instruction uses.
    touched: HashMap<Site, HashSet<Buffer>>,
    host_visible: HashSet<Buffer>,
    /// Known in the second phase, to which the rest belongs.
    causes: Option<Causes>,
    /// Whether anything has happened that could lead somewhere new.
    has_moved_on: bool,
    /// By each warp's slot and index.
    laps: HashMap<(usize, usize), Laps>,
}

/// What decides the branches.
#[derive(Clone, Default, PartialEq)]
struct Causes {
    registers: HashSet<Register>,
    buffers: HashSet<Buffer>,
    has_stack: bool,
    /// Something that a watch cannot follow, such as a clock.
    has_unknown: bool,
}

#[derive(Default)]
struct Laps {
    /// Where each lane was first seen, and a hash of its state there.
    starts: [Option<(Pc, u64)>; LANES],
    seen: Mask,
    returned: Mask,
}

/// Every thread that runs goes round and round.
pub struct Spin {
    pub orbit: HashSet<Pc>,
    /// Whether a write by a thread that is not running could free them.
    pub awaits_memory: bool,
    /// Whether one by the host could.
    pub awaits_host: bool,
}

impl Watch {
    #[cold]
    pub fn block_starts(&mut self, warp: &Warp, group: Group) {
        let is_new = self.orbit.insert(group.pc);
        let Some(causes) = &self.causes else { return };
        self.has_moved_on |= is_new;
        let laps = self.laps.entry((warp.id.slot, warp.id.index)).or_default();
        laps.seen |= group.lanes;
        for lane in lanes(if self.has_moved_on { 0 } else { group.lanes & !laps.returned }) {
            match laps.starts[lane] {
                None => laps.starts[lane] = Some((group.pc, causes.state(warp, lane))),
                Some((pc, state)) if pc == group.pc && state == causes.state(warp, lane) => {
                    laps.returned |= 1 << lane;
                }
                Some(_) => {}
            }
        }
    }

    #[cold]
    pub fn access(&mut self, event: &Event) {
        let buffer = event.target.buffer();
        let is_new = self.touched.entry(event.touch.site).or_default().insert(buffer);
        if matches!(event.target, Target::Global(it) if it.kind.is_host_visible()) {
            self.host_visible.insert(buffer);
        }
        if let Some(causes) = &self.causes {
            self.has_moved_on |= is_new || event.changed != 0 && causes.buffers.contains(&buffer);
        }
    }

    pub fn is_in_first_phase(&self) -> bool {
        self.causes.is_none()
    }

    pub fn start_second_phase(&mut self, program: &Program) {
        let mut causes = Causes::default();
        loop {
            let before = causes.clone();
            self.orbit.iter().for_each(|&pc| self.trace(&program.blocks[pc as usize], &mut causes));
            if causes == before {
                break;
            }
        }
        self.has_moved_on = causes.has_unknown;
        self.causes = Some(causes);
    }

    /// What the second phase has shown of these `warps`, which are all that have started.
    pub fn verdict<'a>(
        self,
        program: &Program,
        mut warps: impl Iterator<Item = &'a Warp>,
    ) -> Option<Spin> {
        let causes = self.causes.filter(|_| !self.has_moved_on && !self.laps.is_empty())?;
        let spins = |warp: &Warp| {
            let laps = self.laps.get(&(warp.id.slot, warp.id.index));
            let (seen, returned) = laps.map_or((0, 0), |laps| (laps.seen, laps.returned));
            // Lanes step aside for each other only in a kernel in which they can wait.
            let groups = warp.ready.iter().chain(&warp.parked).filter(|_| program.traits.listens);
            groups.fold(seen, |due, group| due | group.lanes) == returned
        };
        warps.all(spins).then(|| Spin {
            orbit: self.orbit,
            awaits_memory: !causes.buffers.is_empty(),
            awaits_host: !causes.buffers.is_disjoint(&self.host_visible),
        })
    }

    /// Goes backwards through `block`, and adds all that its branch and the `causes` depend on.
    fn trace(&self, block: &BasicBlock, causes: &mut Causes) {
        let mut needed = causes.registers.clone();
        needed.insert(Register::Predicate(block.guard).plain());
        match &block.end {
            End::Call(call) => {
                let is_register = |slot: &Slot| matches!(slot, Slot::Register(_));
                causes.has_unknown |= call.results.iter().any(is_register)
                    || matches!(call.callee, Callee::Builtin(it) if it != Builtin::Printf);
                needed.extend(sources(&block.ending));
            }
            End::Switch(..) => needed.extend(sources(&block.ending)),
            _ if block.ending.writes.iter().any(|result| needed.contains(&result.plain())) => {
                needed.extend(sources(&block.ending));
            }
            _ => {}
        }
        for (step, uses) in block.steps.iter().zip(&block.uses).rev() {
            let buffers = self.touched.get(&uses.site);
            let (writes, may_be_local) = match uses.passage {
                Passage::Loads(it) | Passage::Stores(it) => (
                    matches!(uses.passage, Passage::Stores(_)),
                    it.space.is_none_or(|space| space == Space::Local),
                ),
                _ => (true, false),
            };
            let gives = uses.writes.iter().any(|result| needed.contains(&result.plain()));
            let stores = may_be_local && causes.has_stack
                || buffers.is_some_and(|buffers| !buffers.is_disjoint(&causes.buffers));
            if gives {
                causes.buffers.extend(buffers.into_iter().flatten());
                causes.has_stack |= may_be_local;
                causes.has_unknown |=
                    matches!(uses.passage, Passage::Opaque) && uses.reads.is_empty();
            }
            if step.guard == Predicate::ALWAYS {
                uses.writes.iter().for_each(|result| _ = needed.remove(&result.plain()));
            }
            if gives || writes && stores {
                needed.extend(sources(uses).chain([Register::Predicate(step.guard).plain()]));
            }
        }
        causes.registers.extend(needed);
    }
}

fn sources(uses: &Uses) -> impl Iterator<Item = Register> {
    uses.reads.iter().flat_map(|&(register, ty)| register.plain().rows(ty))
}

impl Causes {
    /// A hash of what `lane` holds of them.
    fn state(&self, warp: &Warp, lane: usize) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.registers.iter().for_each(|&it| warp.registers.get(it, lane).hash(&mut hasher));
        warp.stacks.get(lane).inspect(|stack| stack.hash(self.has_stack, &mut hasher));
        hasher.finish()
    }
}
