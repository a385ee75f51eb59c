//! Instructions that grow and shrink a function's local memory.

use crate::layout::{FRAME_VARIABLES, LOCAL_REGION, MAX_LOCAL};
use crate::program::Site;
use crate::registers::{FRAME_BASE, Register, Registers, lanes};
use crate::run::Op;

pub fn allocate(site: Site, result: Register, size: Register, align: usize) -> Op {
    resize_frame(site, Some(result), move |registers, lane, len| {
        let start = len.next_multiple_of(align);
        (start, start.saturating_add(registers.get(size, lane) as usize))
    })
}

pub fn save(site: Site, result: Register) -> Op {
    resize_frame(site, Some(result), |_, _, len| (len, len))
}

pub fn restore(site: Site, saved: Register) -> Op {
    resize_frame(site, None, move |registers, lane, _| {
        (0, (registers.get(saved, lane) % LOCAL_REGION) as usize)
    })
}

/// Resizes the frame's variables. From their length, `plan` gives an offset for `result` to point
/// to, and the new length.
fn resize_frame(
    site: Site,
    result: Option<Register>,
    plan: impl Fn(&Registers, usize, usize) -> (usize, usize) + Send + Sync + 'static,
) -> Op {
    Box::new(move |cx, mask| {
        let registers = &mut cx.warp.registers;
        for lane in lanes(mask) {
            let frame = cx.warp.stacks[lane].top();
            let (offset, len) = plan(registers, lane, frame.variables.len());
            if len.saturating_add(frame.height() - frame.variables.len()) > MAX_LOCAL {
                return Err(cx.stack_overflow(site, lane, "asks for more local memory here"));
            }
            frame.variables.resize(len);
            if let Some(result) = result {
                registers.set(
                    result,
                    lane,
                    registers.get(FRAME_BASE, lane) + FRAME_VARIABLES + offset as u64,
                );
            }
        }
        Ok(())
    })
}
