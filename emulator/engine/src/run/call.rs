//! Calls and returns.

use report::Finding;
use report::settings::Check;

use super::Context;
use crate::kernel::Fault;
use crate::layout::{MAX_CALL_DEPTH, MAX_LOCAL};
use crate::program::{BasicBlock, Builtin, Call, Callee, End, Function, Site, Slot};
use crate::registers::{Mask, lanes};
use crate::state::{Flow, Group, Stop, Taint, Warp};

/// One thread's arguments or results, on their way between two frames.
#[derive(Default)]
struct Parcel {
    /// Each value is padded to at least eight bytes.
    bytes: Vec<u8>,
    taints: Vec<Option<Taint>>,
}

impl Context<'_> {
    pub(super) fn call(&mut self, block: &BasicBlock, call: &Call, group: Group) -> Flow {
        let pointer = match call.callee {
            Callee::Function(index) => return self.enter(block, call, index, group),
            Callee::Builtin(builtin) => return self.call_builtin(block, call, builtin, group),
            Callee::Pointer(pointer) => pointer,
        };
        for (address, lanes) in self.partition(pointer, group.lanes) {
            let mut functions = self.grid.program.functions.iter();
            let Some(index @ 1..) = functions.position(|function| function.address == address)
            else {
                let title = "a call through a pointer that leads to no function";
                return Err(Stop::new(Fault::InvalidPc, self.bad_call(title, block, lanes)));
            };
            self.enter(block, call, index, Group { lanes, ..group })?;
        }
        Ok(())
    }

    fn call_builtin(
        &mut self,
        block: &BasicBlock,
        call: &Call,
        builtin: Builtin,
        group: Group,
    ) -> Flow {
        // What these functions do cannot be undone. A rehearsal skips a `printf`, and ends at others.
        let callers = match (self.core.schedule.is_some(), builtin) {
            (false, _) => group.lanes,
            (true, Builtin::Printf) => 0,
            (true, _) => return Err(Stop::new(Fault::Trap, None)),
        };
        let mut parcel = Parcel::default();
        for lane in lanes(callers) {
            self.warp.read_slots(&call.arguments, lane, &mut parcel);
            let arguments: Vec<_> = parcel.bytes.chunks(8).map(first_word).collect();
            let bytes =
                builtin.run(self, block.last_site(), lane, &arguments)?.to_le_bytes().into();
            self.warp.write_slots(&call.results, lane, &Parcel { bytes, taints: Vec::new() });
        }
        builtin.finish()?;
        self.warp.ready.push(Group { pc: block.next, ..group });
        Ok(())
    }

    fn enter(&mut self, block: &BasicBlock, call: &Call, index: usize, group: Group) -> Flow {
        let program = self.grid.program;
        let function = &program.functions[index];
        if !call.fits(function) {
            let finding =
                self.bad_call("a call whose arguments do not fit the function", block, group.lanes);
            return Err(Stop::new(Fault::IllegalInstruction, finding));
        }
        let mut parcel = Parcel::default();
        for lane in lanes(group.lanes) {
            self.warp.read_slots(&call.arguments, lane, &mut parcel);
            if !self.warp.push_frame(program, lane, index, group.pc) {
                return Err(self.stack_overflow(block.last_site(), lane, "calls here"));
            }
            self.warp.write_slots(&function.parameters, lane, &parcel);
        }
        self.core.observer.function_entered(self.warp, function, group.lanes);
        self.warp.ready.push(Group { pc: function.entry, depth: group.depth + 1, ..group });
        Ok(())
    }

    pub(super) fn return_from_call(&mut self, group: Group) {
        let (program, warp) = (self.grid.program, &mut *self.warp);
        let (depth, mut parcel) = (group.depth - 1, Parcel::default());
        for lane in lanes(group.lanes) {
            let function = &program.functions[warp.stacks[lane].top().function];
            warp.read_slots(&function.results, lane, &mut parcel);
            let caller = &program.blocks[warp.pop_frame(program, lane) as usize];
            if let End::Call(call) = &caller.end {
                warp.write_slots(&call.results, lane, &parcel);
            }
            match warp.ready.last_mut() {
                Some(last) if (last.pc, last.depth) == (caller.next, depth) => {
                    last.lanes |= 1 << lane
                }
                _ => warp.ready.push(Group { lanes: 1 << lane, pc: caller.next, depth }),
            }
        }
    }

    /// What `lane` `does` at `site` takes its stack past a limit.
    #[cold]
    pub(super) fn stack_overflow(&self, site: Site, lane: usize, does: &str) -> Box<Stop> {
        let finding = Finding::new(Check::Memory, "a stack overflow")
            .label(self.grid.place(site), format!("{} {does}", self.name(1 << lane)))
            .note(format!(
                "a thread's stack holds {MAX_CALL_DEPTH} calls and {} KiB",
                MAX_LOCAL >> 10
            ));
        Stop::new(Fault::StackOverflow, finding)
    }

    fn bad_call(&self, title: &str, block: &BasicBlock, lanes: Mask) -> Finding {
        let label = format!("{} calls here", self.name(lanes));
        Finding::new(Check::Memory, title).label(self.grid.place(block.last_site()), label)
    }
}

impl Call {
    /// Whether `function` takes such arguments and gives such results.
    fn fits(&self, function: &Function) -> bool {
        let agree = |ours: &[Slot], theirs: &[Slot]| {
            ours.iter().map(padded_width).eq(theirs.iter().map(padded_width))
        };
        let fixed = function.parameters.len() - usize::from(function.is_variadic);
        let given = self.arguments.get(..fixed).filter(|_| function.is_variadic);
        agree(given.unwrap_or(&self.arguments), &function.parameters[..fixed])
            && (self.results.is_empty() || agree(&self.results, &function.results))
    }
}

impl Warp {
    /// Packs the values in `slots`.
    fn read_slots(&mut self, slots: &[Slot], lane: usize, Parcel { bytes, taints }: &mut Parcel) {
        *taints = self.undefined.send(lane, slots, self.depth(lane));
        bytes.clear();
        for slot in slots {
            let end = bytes.len() + padded_width(slot);
            match slot {
                Slot::Register(register) => {
                    bytes.extend(self.registers.get(*register, lane).to_le_bytes())
                }
                Slot::Bytes(range) => bytes.extend_from_slice(
                    &self.stacks[lane].top().parameters.as_mut_slice()[range.clone()],
                ),
            }
            bytes.resize(end, 0);
        }
    }

    /// Undoes [`Self::read_slots`]. It stops where the bytes run out.
    fn write_slots(&mut self, slots: &[Slot], lane: usize, parcel: &Parcel) {
        let (depth, mut bytes) = (self.depth(lane), &parcel.bytes[..]);
        self.undefined.receive(lane, slots, depth, &parcel.taints);
        for slot in slots {
            let value;
            (value, bytes) = bytes.split_at(padded_width(slot).min(bytes.len()));
            match slot {
                Slot::Register(register) => self.registers.set(*register, lane, first_word(value)),
                Slot::Bytes(range) => {
                    let len = range.len().min(value.len());
                    let parameters = self.stacks[lane].top().parameters.as_mut_slice();
                    parameters[range.start..][..len].copy_from_slice(&value[..len]);
                }
            }
        }
    }
}

fn padded_width(slot: &Slot) -> usize {
    if let Slot::Bytes(range) = slot { range.len().max(8) } else { 8 }
}

fn first_word(bytes: &[u8]) -> u64 {
    bytes.first_chunk().copied().map_or(0, u64::from_le_bytes)
}
