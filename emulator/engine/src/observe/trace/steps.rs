//! Turns a warp's log, which is in basic blocks, into steps, which are in source lines.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use report::Place;
use report::trace::{Action, Step};

use super::log::{Entry, Request, Timed};
use crate::program::{Barrier, BasicBlock, End, Pc, Site};
use crate::registers::{Mask, Predicate};
use crate::state::Grid;

/// Follows one warp through its log.
pub struct Walk<'a> {
    grid: &'a Grid<'a>,
    warp: u32,
    /// The steps so far, each with its time.
    pub steps: Vec<(u64, Step)>,
    time: u64,
    visit: Option<Visit<'a>>,
    /// The basic block that it entered last, and the lines that it has come to since it looped.
    pc: Pc,
    seen: HashSet<Place>,
    /// The barriers that lanes have arrived at.
    waits: Vec<(Place, Mask)>,
    /// The instruction of the last step, if that is a bulk access.
    bulk: Option<Site>,
}

/// A group's way through one basic block.
struct Visit<'a> {
    block: &'a BasicBlock,
    lanes: Mask,
    caller: Option<Site>,
    /// The instructions that have no step yet.
    ahead: Range<Site>,
}

impl<'a> Walk<'a> {
    pub fn new(grid: &'a Grid<'a>, warp: usize, log: &[Timed]) -> Self {
        let (steps, seen, waits, bulk) = Default::default();
        let mut walk =
            Self { grid, warp: warp as u32, steps, time: 0, visit: None, pc: 0, seen, waits, bulk };
        for (time, entry) in log {
            walk.time = *time;
            walk.take(entry);
        }
        walk
    }

    fn take(&mut self, entry: &Entry) {
        match *entry {
            Entry::Enter { pc, lanes, caller } => {
                if pc <= std::mem::replace(&mut self.pc, pc) {
                    self.seen.clear();
                }
                let block = &self.grid.program.blocks[pc as usize];
                self.visit = Some(Visit { block, lanes, caller, ahead: block.sites.clone() });
            }
            Entry::Leave { taken } => self.leave(taken),
            Entry::Access { site, ref request } => {
                self.reach(site);
                let named = self.visit.as_ref().and_then(|visit| visit.caller).unwrap_or(site);
                let lanes = request.runs.iter().fold(0, |lanes, run| lanes | run.mask());
                if !(request.is_bulk && self.continues_bulk(site, request)) {
                    self.push(&self.grid.place(named), lanes, request.action());
                    self.bulk = request.is_bulk.then_some(site);
                }
            }
            Entry::Collective { site, lanes, ref deed } => {
                self.reach(site);
                self.push(&self.grid.place(site), lanes, (**deed).clone());
            }
            Entry::Release { lanes } => {
                let freed = Vec::from_iter(self.waits.extract_if(.., |(_, it)| *it & lanes != 0));
                for (place, lanes) in freed {
                    self.push(&place, lanes, Action::Barrier { released: true });
                }
            }
            Entry::Gap => {
                (self.visit, self.waits) = (None, Vec::new());
                self.repeat_last(Action::Gap);
            }
        }
    }

    /// Goes on to the instruction at `site`, unless that lies behind: the bytes of an asynchronous
    /// copy arrive long after it.
    fn reach(&mut self, site: Site) {
        let is_ahead = self.visit.as_ref().is_some_and(|it| it.ahead.contains(&site));
        self.run_until(|next, _| !is_ahead || next > site);
    }

    /// Adds the pieces of `request` to the last step, if that has the pieces before them.
    fn continues_bulk(&mut self, site: Site, request: &Request) -> bool {
        let last = self.steps.last_mut().filter(|_| self.bulk == Some(site));
        let Some((
            _,
            Step { action: Action::Access { buffer, kind, size, offsets, values, .. }, .. },
        )) = last
        else {
            return false;
        };
        let is_alike =
            (*buffer, *kind, *size as usize) == (request.buffer, request.kind, request.size);
        if is_alike {
            request.list(offsets, values);
        }
        is_alike
    }

    fn leave(&mut self, taken: Mask) {
        self.run_until(|_, _| false);
        let Some(Visit { block, caller, .. }) = self.visit.take().filter(|_| taken != 0) else {
            return;
        };
        let place = self.grid.place(caller.unwrap_or(block.last_site()));
        match &block.end {
            End::Barrier(barrier) if !matches!(**barrier, Barrier::Block { waits: false, .. }) => {
                self.push(&place, taken, Action::Barrier { released: false });
                self.waits.push((place, taken));
            }
            End::Exit => self.push(&place, taken, Action::Exit),
            _ => {}
        }
    }

    /// Ends the walk with the fault that stopped the kernel, at `place` if that is known.
    pub fn fault(&mut self, place: Option<&Place>) {
        self.run_until(|_, next| Some(next) == place);
        match (place, &self.visit) {
            (Some(place), Some(visit)) => self.push(place, visit.lanes, Action::Fault),
            _ => self.repeat_last(Action::Fault),
        }
    }

    /// Makes a step for each new line of the basic block, up to the instruction that `stops` it.
    fn run_until(&mut self, stops: impl Fn(Site, &Place) -> bool) {
        while let Some(visit) = self.visit.as_mut().filter(|visit| !visit.ahead.is_empty()) {
            let (site, lanes) = (visit.ahead.start, visit.lanes);
            let place = self.grid.place(visit.caller.unwrap_or(site));
            if stops(site, &place) {
                return;
            }
            visit.ahead.start += 1;
            let is_same = |(_, last): &(u64, Step)| {
                (&*last.file, last.line, last.lanes) == (place.file(), place.line(), lanes)
            };
            // A jump that all lanes take has the line of the `if` that the compiler made it for.
            let BasicBlock { steps, guard, end, .. } = visit.block;
            let only_jumps =
                steps.is_empty() && *guard == Predicate::ALWAYS && matches!(end, End::Jump(_));
            let is_news = self.seen.insert(place.clone()) || visit.ahead.is_empty() && !only_jumps;
            if is_news && !self.steps.last().is_some_and(is_same) {
                self.push(&place, lanes, Action::Run);
            }
        }
    }

    fn push(&mut self, place: &Place, lanes: Mask, action: Action) {
        self.bulk = None;
        let (warp, file, line) = (self.warp, file_of(place), place.line());
        self.steps.push((self.time, Step { warp, file, line, lanes, action }));
    }

    /// Adds a step with the line and the lanes of the last.
    fn repeat_last(&mut self, action: Action) {
        if let Some((_, last)) = self.steps.last() {
            self.steps.push((self.time, Step { action, ..last.clone() }));
        }
    }
}

pub fn file_of(place: &Place) -> Arc<str> {
    match place {
        Place::Source { file, .. } => file.clone(),
        Place::Ptx { .. } => place.file().into(),
    }
}

impl Request {
    fn action(&self) -> Action {
        let (mut offsets, mut values) = (Vec::new(), Vec::new());
        self.list(&mut offsets, &mut values);
        let Self { buffer, kind, size, costs: [cost, ideal], is_bulk, .. } = *self;
        Action::Access { buffer, kind, size: size as u32, offsets, values, cost, ideal, is_bulk }
    }

    /// Adds what each lane moves to the two lists.
    fn list(&self, offsets: &mut Vec<u64>, values: &mut Vec<u128>) {
        let mut start = 0;
        for run in &self.runs {
            for offset in run.lanes().map(|lane| run.offset_of(lane, self.size)) {
                let bytes = &self.bytes[start + offset - run.offset..][..self.size.min(16)];
                offsets.push(offset as u64);
                values.push(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)));
            }
            start += run.bytes(self.size).len();
        }
    }
}
