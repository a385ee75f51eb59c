//! Chooses a picture's steps from a trace, and gathers those that are the same step of different warps.

use std::collections::HashMap;
use std::hash::Hash;

use anyhow::{Result, ensure};
use emulator::trace::{Action, Buffer, Kind, Space, Step, Trace};

use super::Picture;

pub const WARP: u32 = 32;
const SECTOR: u64 = 32;

/// A picture, and the launch that it shows.
pub struct Scene<'a> {
    pub picture: &'a Picture,
    pub trace: &'a Trace,
}

/// A thread, by its block's place in the trace and its own number there.
pub type Thread = (usize, u32);

/// One access or shuffle of the kernel, as made by all the chosen warps.
pub struct Moment<'a> {
    /// How many barriers the warps have passed.
    pub phase: usize,
    /// Which time they come to this step, from 1.
    pub round: usize,
    /// Each warp's step, with its block's place in the trace.
    pub steps: Vec<(usize, &'a Step)>,
}

/// One element of a buffer, as one thread reads or writes it.
pub struct Touch {
    pub thread: Thread,
    /// Counted from the start of the buffer.
    pub element: u64,
    pub value: String,
}

/// A [`Moment`] that is an access.
pub struct Access<'a> {
    pub moment: Moment<'a>,
    pub buffer: &'a Buffer,
    pub kind: Kind,
    pub touches: Vec<Touch>,
    /// The sectors or the wavefronts that all its warps cost.
    pub cost: u32,
}

impl<'a> Scene<'a> {
    pub fn title(&self, subject: &str) -> String {
        format!("{subject} of the kernel {}", self.trace.kernel)
    }

    /// The text of a step's line.
    pub fn source(&self, step: &Step) -> &'a str {
        let file = self.trace.sources.iter().find(|(file, _)| *file == step.file);
        let line = file.and_then(|(_, text)| text.lines().nth(step.line.checked_sub(1)? as usize));
        line.unwrap_or_default()
    }

    /// The numbers of the threads that are shown of each block.
    pub fn threads(&self) -> Vec<u32> {
        let all = 0..self.trace.block.iter().product();
        all.filter(|&thread| self.shows(thread)).collect()
    }

    pub fn shows(&self, thread: u32) -> bool {
        let Picture { warps, threads, .. } = self.picture;
        let first = warps.iter().min().map_or(0, |warp| warp * WARP);
        allows(warps, &(thread / WARP)) && threads.is_none_or(|count| thread < first + count)
    }

    /// "3" or "1,2", as the grid has one dimension or more.
    pub fn block_name(&self, block: usize) -> String {
        let dimensions = 1 + self.trace.grid.iter().rposition(|&blocks| blocks > 1).unwrap_or(0);
        self.trace.blocks[block].index.map(|index| index.to_string())[..dimensions].join(",")
    }

    /// Whether the picture has this step's warp and line, and this `round`.
    pub fn includes(&self, step: &Step, round: usize) -> bool {
        let Picture { lines, rounds, .. } = self.picture;
        step.active().any(|lane| self.shows(step.warp * WARP + lane))
            && (lines.is_empty() || lines.iter().any(|text| self.source(step).contains(text)))
            && allows(rounds, &round)
    }

    /// The chosen steps for which `key` gives something, in the kernel's order. Steps of one line with
    /// the same key are rounds of one step.
    pub fn moments<K: Copy + Eq + Hash>(
        &self,
        key: impl Fn(&Action) -> Option<K>,
    ) -> Result<Vec<Moment<'a>>> {
        let (mut moments, mut places) = (Vec::<Moment>::new(), HashMap::new());
        for (block, steps) in self.trace.blocks.iter().map(|block| &block.steps).enumerate() {
            let (mut phases, mut rounds) = (HashMap::new(), HashMap::new());
            for step in steps {
                let phase = phases.entry(step.warp).or_insert(0);
                *phase += usize::from(step.action == Action::Barrier { released: true });
                let Some(key) = key(&step.action) else { continue };
                let site = (&step.file, step.line, key);
                let round = rounds.entry((step.warp, site)).or_insert(0);
                *round += 1;
                if self.includes(step, *round) {
                    let place = *places.entry((*phase, site, *round)).or_insert_with(|| {
                        moments.push(Moment { phase: *phase, round: *round, steps: Vec::new() });
                        moments.len() - 1
                    });
                    moments[place].steps.push((block, step));
                }
            }
        }
        ensure!(!moments.is_empty(), "the trace has no step that the picture chooses");
        moments.sort_by_key(|moment| moment.phase);
        Ok(moments)
    }

    /// The chosen accesses, to memory of this `space` or of any.
    pub fn accesses(&self, space: Option<Space>) -> Result<Vec<Access<'a>>> {
        let (Picture { buffers: names, kind: wanted, .. }, buffers) =
            (self.picture, &self.trace.buffers);
        let all = Vec::from_iter(buffers.iter().map(|buffer| &buffer.name));
        for name in names.iter().chain(self.picture.widths.keys()) {
            ensure!(all.contains(&name), "there is no buffer `{name}`, only {all:?}");
        }
        let moments = self.moments(|action| {
            let &Action::Access { buffer, kind, .. } = action else { return None };
            let is_chosen = allows(names, &buffers[buffer].name)
                && space.is_none_or(|space| space == buffers[buffer].space)
                && wanted.as_ref().is_none_or(|wanted| wanted == verb(kind));
            is_chosen.then_some((buffer, kind as u8))
        })?;
        Ok(moments.into_iter().filter_map(|moment| self.access(moment)).collect())
    }

    fn access(&self, moment: Moment<'a>) -> Option<Access<'a>> {
        let &Action::Access { buffer, kind, .. } = &moment.steps[0].1.action else { return None };
        let buffer = &self.trace.buffers[buffer];
        let (mut touches, mut total, bytes) = (Vec::new(), 0, element_bytes(buffer));
        for &(block, step) in &moment.steps {
            let Action::Access { size, offsets, values, cost, .. } = &step.action else { continue };
            total += cost;
            for ((lane, offset), value) in step.active().cycle().zip(offsets).zip(values) {
                let thread = (block, step.warp * WARP + lane);
                // A wide access moves several elements.
                let parts = 0..u64::from(*size).div_ceil(bytes);
                touches.extend(parts.filter(|_| self.shows(thread.1)).map(|part| Touch {
                    thread,
                    element: offset / bytes + part,
                    value: brief(buffer.element.text(value >> (8 * bytes * part))),
                }));
            }
        }
        Some(Access { moment, buffer, kind, touches, cost: total })
    }
}

/// An empty list allows everything.
fn allows<T: PartialEq>(list: &[T], item: &T) -> bool {
    list.is_empty() || list.contains(item)
}

pub fn element_bytes(buffer: &Buffer) -> u64 {
    buffer.element.size().into()
}

/// How many elements of a buffer share a sector.
pub fn per_sector(buffer: &Buffer) -> u64 {
    (SECTOR / element_bytes(buffer)).max(1)
}

pub fn verb(kind: Kind) -> &'static str {
    match kind {
        Kind::Read => "read",
        Kind::Write | Kind::Copy => "write",
        Kind::Atomic => "atomic",
    }
}

/// Reads are blue, writes orange, and atomic updates purple.
pub fn colour(kind: Kind) -> &'static str {
    match kind {
        Kind::Read => "blue",
        Kind::Write | Kind::Copy => "orange",
        Kind::Atomic => "purple",
    }
}

/// A number with at most two decimals.
pub fn brief(text: String) -> String {
    match text.parse::<f64>() {
        Ok(number)
            if text.contains('.') && (0.01..1e6).contains(&number.abs()) || number == 0.0 =>
        {
            ((100.0 * number).round() / 100.0).to_string()
        }
        _ => text,
    }
}
