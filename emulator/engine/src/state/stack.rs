//! Each thread's stack of frames.
//!
//! A function's registers are the same rows at every depth. A call saves them only when it enters
//! a function that the thread is already in.

use std::hash::{Hash, Hasher};

use super::Warp;
use crate::layout::{FRAME, LOCAL_REGION, MAX_CALL_DEPTH, MAX_LOCAL};
use crate::program::{Function, Pc, Program, Site};
use crate::registers::{FRAME_BASE, LANES, Mask, first_lane, lanes};

/// Bytes that are aligned for any access.
#[derive(Clone, Default, Hash)]
pub struct Bytes {
    words: Vec<u128>,
    len: usize,
    /// For the init check. It ends at the last byte that has been written.
    pub written: Vec<bool>,
}

impl Bytes {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn resize(&mut self, len: usize) {
        self.words.resize(len.div_ceil(16).max(self.words.len()), 0);
        self.written.truncate(len);
        self.len = len;
    }

    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        // SAFETY: `words` holds at least `len` bytes, and any bits are a valid `u8` or `u128`.
        unsafe { std::slice::from_raw_parts_mut(self.words.as_mut_ptr().cast(), self.len) }
    }
}

#[derive(Clone, Default)]
pub struct Frame {
    pub function: usize,
    /// The basic block that made the call.
    call: Pc,
    pub variables: Bytes,
    pub parameters: Bytes,
    /// The function's registers as the call found them, if it is recursive.
    saved: Vec<u64>,
    /// The bytes of all frames below.
    below: usize,
}

impl Frame {
    fn enter(&mut self, index: usize, function: &Function) {
        self.function = index;
        self.variables.resize(function.local_bytes);
        self.variables.written.clear();
        self.parameters.resize(function.parameter_bytes);
        self.saved.clear();
    }

    /// The bytes of the stack up to and including this frame.
    pub fn height(&self) -> usize {
        self.below + self.variables.len + self.parameters.len + 8 * self.saved.len()
    }
}

#[derive(Clone)]
pub struct Stack {
    /// The frames above `depth` are not in use. They are kept so that a call need not allocate.
    frames: Vec<Frame>,
    depth: usize,
}

impl Stack {
    /// One for each lane, or none if the program has no use for them.
    pub fn for_warp(program: &Program) -> Vec<Self> {
        let kernel = &program.functions[0];
        if !program.traits.uses_stack && kernel.local_bytes + kernel.parameter_bytes == 0 {
            return Vec::new();
        }
        let mut frame = Frame::default();
        frame.enter(0, kernel);
        vec![Self { frames: vec![frame], depth: 0 }; LANES]
    }

    pub fn top(&mut self) -> &mut Frame {
        &mut self.frames[self.depth]
    }

    /// The part of a frame that a local address points into.
    pub fn region(&mut self, address: u64) -> Option<&mut Bytes> {
        let region = usize::try_from(address / LOCAL_REGION).ok()?.checked_sub(1)?;
        let frame = self.frames[..=self.depth].get_mut(region / 2)?;
        Some(if region % 2 == 0 { &mut frame.variables } else { &mut frame.parameters })
    }

    /// Hashes the calls that it is in, and perhaps the `contents` of their frames.
    pub fn hash(&self, contents: bool, hasher: &mut impl Hasher) {
        for frame in &self.frames[..=self.depth] {
            frame.call.hash(hasher);
            contents.then_some((&frame.variables, &frame.parameters, &frame.saved)).hash(hasher);
        }
    }

    /// The instruction that called the frame at `depth`.
    fn call_site(&self, program: &Program, depth: usize) -> Site {
        program.blocks[self.frames[depth].call as usize].last_site()
    }
}

impl Warp {
    /// How many calls `lane` is inside.
    pub fn depth(&self, lane: usize) -> usize {
        self.stacks.get(lane).map_or(0, |stack| stack.depth)
    }

    /// Gives `lane` a frame for function `index`, which basic block `call` calls. Says whether it fits.
    pub fn push_frame(&mut self, program: &Program, lane: usize, index: usize, call: Pc) -> bool {
        let (stack, function) = (&mut self.stacks[lane], &program.functions[index]);
        let is_recursive = stack.frames[..=stack.depth].iter().any(|frame| frame.function == index);
        let (below, depth) = (stack.top().height(), stack.depth + 1);
        stack.frames.resize_with(stack.frames.len().max(depth + 1), Frame::default);
        let frame = &mut stack.frames[depth];
        frame.enter(index, function);
        (frame.call, frame.below) = (call, below);
        if is_recursive {
            let values = function.registers.iter().map(|&row| self.registers.get(row, lane));
            frame.saved.extend(values);
        }
        let fits = frame.height() <= MAX_LOCAL && depth <= MAX_CALL_DEPTH;
        self.set_depth(lane, depth);
        fits
    }

    /// Takes the top frame of `lane` away, and returns the basic block that made the call.
    pub fn pop_frame(&mut self, program: &Program, lane: usize) -> Pc {
        let frame = self.stacks[lane].top();
        for (&row, &value) in program.functions[frame.function].registers.iter().zip(&frame.saved) {
            self.registers.set(row, lane, value);
            self.undefined.define(row, 1 << lane);
        }
        let call = frame.call;
        self.set_depth(lane, self.depth(lane) - 1);
        call
    }

    /// Leaves the stacks of exiting lanes as the next block's threads expect them.
    pub fn unwind(&mut self, program: &Program, exiting: Mask) {
        for lane in lanes(if self.stacks.is_empty() { 0 } else { exiting }) {
            if program.traits.uses_stack {
                self.set_depth(lane, 0);
                self.stacks[lane].top().enter(0, &program.functions[0]);
            } else {
                self.stacks[lane].top().variables.written.clear();
            }
        }
    }

    fn set_depth(&mut self, lane: usize, depth: usize) {
        self.stacks[lane].depth = depth;
        self.registers.set(FRAME_BASE, lane, depth as u64 * FRAME);
    }

    /// Where in the kernel itself `lanes` are when they are at `site`: there, or in a call.
    pub fn kernel_site(&self, program: &Program, lanes: Mask, site: Site) -> Site {
        let stack = self.stacks.get(first_lane(lanes)).filter(|stack| stack.depth > 0);
        stack.map_or(site, |stack| stack.call_site(program, 1))
    }

    /// Where `lanes` are in the innermost function that is not the toolkit's.
    #[inline]
    pub fn own_site(&self, program: &Program, lanes: Mask, site: Site) -> Site {
        let Some(stack) = self.stacks.get(first_lane(lanes)) else { return site };
        let is_foreign =
            |&depth: &usize| program.functions[stack.frames[depth].function].is_foreign;
        let outermost = (1..=stack.depth).rev().take_while(is_foreign).last();
        outermost.map_or(site, |depth| stack.call_site(program, depth))
    }
}
