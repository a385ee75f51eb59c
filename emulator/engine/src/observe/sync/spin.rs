//! Tells threads that spin from threads that merely take long.
//!
//! A watch has two phases. The first learns which basic blocks run, and from them works out which
//! registers and bytes of memory decide the branches. The second looks for every thread to come back to a
//! state of those registers that it has been in, while those bytes stay as they are. If all do,
//! nothing can ever go another way.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::observe::{Event, Target};
use crate::program::{BasicBlock, Builtin, Callee, Effect, End, Pc, Program, Site, Slot, Uses};
use crate::ptx::{Space, Type};
use crate::registers::{LANES, Mask, Predicate, Register, lanes};
use crate::state::{Buffer, Group, Warp};

#[derive(Default)]
pub struct Watch {
    loop_blocks: HashSet<Pc>,
    /// The stretch of each buffer that each instruction uses.
    touched: HashMap<Site, HashMap<Buffer, Range<usize>>>,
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
    /// Each register, and how many of its bits are read.
    registers: HashSet<(Register, u32)>,
    memory: HashSet<(Buffer, Range<usize>)>,
    has_stack: bool,
    /// Something that a watch cannot follow, such as a clock.
    has_unknown: bool,
}

#[derive(Default)]
struct Laps {
    /// Where each lane was first seen, and a hash of its state there.
    starts: [(Pc, u64); LANES],
    seen: Mask,
    returned: Mask,
}

/// Every thread that runs goes round and round.
pub struct Spin {
    pub loop_blocks: HashSet<Pc>,
    /// Whether a write by a thread that is not running could free them.
    pub awaits_memory: bool,
    /// Whether one by the host could.
    pub awaits_host: bool,
}

impl Watch {
    #[cold]
    pub fn basic_block_starts(&mut self, warp: &Warp, group: Group) {
        let is_new = self.loop_blocks.insert(group.pc);
        let Some(causes) = &self.causes else { return };
        self.has_moved_on |= is_new;
        let laps = self.laps.entry((warp.id.slot, warp.id.index)).or_default();
        for lane in lanes(group.lanes & !laps.seen) {
            laps.starts[lane] = (group.pc, causes.state(warp, lane));
        }
        // To save time, later lanes are looked at only once the earlier ones have come round.
        let due =
            lanes(if self.has_moved_on { 0 } else { group.lanes & laps.seen & !laps.returned });
        let here = due.filter(|&lane| laps.starts[lane].0 == group.pc);
        let back = here.take_while(|&lane| laps.starts[lane].1 == causes.state(warp, lane));
        laps.returned |= back.fold(0, |all, lane| all | 1 << lane);
        laps.seen |= group.lanes;
    }

    #[cold]
    pub fn access(&mut self, event: &Event) {
        let buffer = event.target.buffer();
        if matches!(event.target, Target::Global(it) if it.kind.is_host_visible()) {
            self.host_visible.insert(buffer);
        }
        let stretches = self.touched.entry(event.touch.site).or_default();
        for run in event.runs {
            let (bytes, known) = (run.bytes(event.touch.size), stretches.get(&buffer).cloned());
            let stretch = known.as_ref().map_or(bytes.clone(), |known| {
                known.start.min(bytes.start)..known.end.max(bytes.end)
            });
            if let Some(causes) = &self.causes {
                let spreads =
                    known != Some(stretch.clone()) && causes.overlap(buffer, &(0..usize::MAX));
                let changes = event.changed & run.mask() != 0 && causes.overlap(buffer, &bytes);
                self.has_moved_on |= known.is_none() || spreads || changes;
            }
            stretches.insert(buffer, stretch);
        }
    }

    pub fn is_in_first_phase(&self) -> bool {
        self.causes.is_none()
    }

    pub fn start_second_phase(&mut self, program: &Program) {
        let mut causes = Causes::default();
        loop {
            let before = causes.clone();
            self.loop_blocks
                .iter()
                .for_each(|&pc| self.trace(&program.blocks[pc as usize], &mut causes));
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
            loop_blocks: self.loop_blocks,
            awaits_memory: !causes.memory.is_empty(),
            awaits_host: causes.memory.iter().any(|(buffer, _)| self.host_visible.contains(buffer)),
        })
    }

    /// Goes backwards through `block`, and adds all that its branch and the `causes` depend on.
    fn trace(&self, block: &BasicBlock, causes: &mut Causes) {
        let mut needed = causes.registers.clone();
        needed.insert((Register::Predicate(block.guard).plain(), 1));
        match &block.end {
            End::Call(call) => {
                let is_register = |slot: &Slot| matches!(slot, Slot::Register(_));
                causes.has_unknown |= call.results.iter().any(is_register)
                    || matches!(call.callee, Callee::Builtin(it) if it != Builtin::Printf);
                needed.extend(sources(&block.ending));
            }
            End::Switch(..) => needed.extend(sources(&block.ending)),
            _ if gives(&block.ending, &needed) => {
                needed.extend(sources(&block.ending));
            }
            _ => {}
        }
        for (step, uses) in block.steps.iter().zip(&block.uses).rev() {
            let mut stretches = self.touched.get(&uses.site).into_iter().flatten();
            let (writes, may_be_local) = match uses.effect {
                Effect::Loads(it) | Effect::Stores(it) => (
                    matches!(uses.effect, Effect::Stores(_)),
                    it.space.is_none_or(|space| space == Space::Local),
                ),
                _ => (true, false),
            };
            let gives = gives(uses, &needed);
            let stores = may_be_local && causes.has_stack
                || stretches.clone().any(|(&buffer, bytes)| causes.overlap(buffer, bytes));
            if gives {
                causes
                    .memory
                    .extend(stretches.by_ref().map(|(&buffer, bytes)| (buffer, bytes.clone())));
                causes.has_stack |= may_be_local;
                causes.has_unknown |=
                    matches!(uses.effect, Effect::Opaque) && uses.reads.is_empty();
            }
            if step.guard == Predicate::ALWAYS {
                needed.retain(|(register, _)| uses.writes.iter().all(|it| it.plain() != *register));
            }
            if gives || writes && stores {
                needed.extend(sources(uses).chain([(Register::Predicate(step.guard).plain(), 1)]));
            }
        }
        causes.registers.extend(needed);
    }
}

/// Whether an instruction writes any of the `needed` registers.
fn gives(uses: &Uses, needed: &HashSet<(Register, u32)>) -> bool {
    needed.iter().any(|(register, _)| uses.writes.iter().any(|it| it.plain() == *register))
}

fn sources(uses: &Uses) -> impl Iterator<Item = (Register, u32)> {
    let rows = |&(register, ty): &(Register, Type)| {
        register.plain().rows(ty).map(move |row| (row, ty.bits().min(u64::BITS)))
    };
    uses.reads.iter().flat_map(rows)
}

impl Causes {
    fn overlap(&self, buffer: Buffer, bytes: &Range<usize>) -> bool {
        let overlaps = |other: &Range<usize>| other.start < bytes.end && bytes.start < other.end;
        self.memory.iter().any(|(other, stretch)| *other == buffer && overlaps(stretch))
    }

    /// A hash of what `lane` holds of them.
    fn state(&self, warp: &Warp, lane: usize) -> u64 {
        let mut hasher = DefaultHasher::new();
        for &(register, bits) in &self.registers {
            (warp.registers.get(register, lane) << (u64::BITS - bits)).hash(&mut hasher);
        }
        warp.stacks.get(lane).inspect(|stack| stack.hash(self.has_stack, &mut hasher));
        hasher.finish()
    }
}
