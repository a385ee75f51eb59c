//! Puts a trace together from the logs: its blocks, its buffers and its sources.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use report::trace::{Action, Block, Buffer, Element, Space, Step, Trace};
use report::{Finding, Place};

use super::Recorder;
use super::log::{BlockLog, Entry};
use super::sides::{self, TimedBlock};
use super::steps::{Walk, file_of};
use crate::geometry::{unflatten, volume};
use crate::kernel::{Fault, Outcome};
use crate::memory::Kind;
use crate::observe::{Event, Target};
use crate::state::Grid;

impl Recorder {
    /// The trace of a launch that came to `outcome`. The caller knows its numbers.
    pub fn conclude(mut self, grid: &Grid, outcome: &Outcome) -> Trace {
        let faulty = self.latest.filter(|_| outcome.fault.is_some_and(|it| it != Fault::Timeout));
        let noticed = std::mem::take(&mut self.noticed);
        self.notice(outcome.findings.iter());

        // A finding that another explains is not told, so its blocks are not needed.
        let labels = outcome.findings.iter().flat_map(|finding| &finding.labels);
        let named = labels.filter_map(|(_, label)| grid.launch.thread_named_in(label));
        let mut wanted = Vec::from_iter(named.map(|(block, _)| block));
        wanted.extend(self.chosen.iter().copied().chain(faulty.map(|warp| warp.block)));
        let mut logs = Vec::from_iter(self.kept.into_iter().chain(self.spare).chain(self.running));
        logs.retain(|log| wanted.iter().any(|&block| log.is_of(block)));
        logs.sort_by_key(|log| log.block);
        logs.iter_mut().for_each(BlockLog::want);

        let has_place = !matches!(outcome.fault, Some(Fault::Assert | Fault::Trap));
        let cause = outcome.findings.last().filter(|_| has_place);
        let steps_of = |log: &BlockLog| {
            let mut steps = Vec::new();
            for (index, warp) in log.warps.iter().enumerate() {
                let mut walk = Walk::new(grid, index, &warp.lasting);
                if faulty.is_some_and(|warp| (warp.block, warp.index) == (log.block, index)) {
                    walk.fault(cause.and_then(|it| it.labels.first()).map(|(place, _)| place));
                }
                steps.append(&mut walk.steps);
            }
            steps.sort_by_key(|(time, _)| *time);
            (log.block, steps)
        };
        let timed: Vec<TimedBlock> = logs.iter().map(steps_of).collect();
        let tie = |finding: &Finding| {
            let early = noticed.iter().find(|(known, _)| known.labels == finding.labels);
            sides::tie(finding, early.map_or(self.clock, |(_, time)| *time), grid.launch, &timed)
        };
        let findings = outcome.findings.iter().map(tie).collect();
        let left_out = left_out(grid, &wanted, &timed);
        let block = |(number, steps): TimedBlock| Block {
            index: unflatten(number, grid.launch.grid),
            steps: steps.into_iter().map(|(_, step)| step).collect(),
        };
        let mut blocks = Vec::from_iter(timed.into_iter().map(block));
        guess_shuffled_types(&mut blocks);
        Trace {
            kernel: grid.launch.kernel.name.clone(),
            grid: grid.launch.grid,
            block: grid.launch.block,
            arguments: arguments(grid),
            sources: sources(grid, &blocks, &outcome.findings),
            buffers: used_buffers(&self.buffers, &logs, &mut blocks),
            blocks,
            findings,
            left_out,
            ..Trace::default()
        }
    }
}

fn left_out(grid: &Grid, wanted: &[u64], blocks: &[TimedBlock]) -> Vec<String> {
    let (mut sentences, all) = (Vec::new(), volume(grid.launch.grid));
    if (blocks.len() as u64) < all {
        sentences.push(format!("The trace has {} of the launch's {all} blocks.", blocks.len()));
    }
    let steps_of = |number| blocks.iter().find(|it| it.0 == number).map(|(_, steps)| steps);
    for number in std::collections::BTreeSet::from_iter(wanted.iter().copied()) {
        let name = grid.launch.name_block(number);
        match steps_of(number) {
            None => sentences.push(format!(
                "There is no record of {name}: the kernel stopped before it, or it ran long before \
                 the finding that names it."
            )),
            Some(steps) if steps.iter().any(|(_, step)| step.action == Action::Gap) => sentences
                .push(format!(
                    "The warps of {name} run for long, so only their first and last steps are here."
                )),
            Some(_) => {}
        }
    }
    sentences
}

/// The buffer that `event` uses, which may be a `neighbour`'s in the cluster.
pub fn describe(event: &Event, neighbour: Option<usize>) -> Buffer {
    let (grid, bytes) = (event.grid, event.buffer_size() as u64);
    let (name, space, address, origin) = match event.target {
        Target::Global(buffer) => match (&buffer.kind, &grid.pointers_into(buffer)[..]) {
            (Kind::Constant(name), _) => (name.clone(), Space::Constant, buffer.base, 0),
            (Kind::Variable(name), _) => (name.clone(), Space::Global, buffer.base, 0),
            (_, []) => (format!("buffer {}", buffer.number), Space::Global, buffer.base, 0),
            (_, pointers) => {
                let all = grid.parameter_names();
                let names = Vec::from_iter(pointers.iter().map(|&(index, _)| plain(&all[index])));
                let origin = if let [(_, only)] = pointers { only - buffer.base } else { 0 };
                (names.join(" and "), Space::Global, buffer.base, origin)
            }
        },
        Target::Shared { variable, .. } => {
            let mut name = plain(&grid.program.shared[variable - 1].name).to_owned();
            name.extend(neighbour.map(|rank| format!(" of the cluster's block {rank}")));
            (name, Space::Shared, grid.shared[variable].start as u64, 0)
        }
    };
    Buffer { name, space, bytes, address, origin, element: Element::Unsigned(1) }
}

/// The name that a phrase such as "shared `tile`" quotes, or else the phrase.
fn plain(phrase: &str) -> &str {
    phrase.split('`').nth(1).unwrap_or(phrase.trim_start_matches("the "))
}

/// The buffers among `all` that `blocks` use. The steps are renumbered to refer to these.
fn used_buffers(all: &[Buffer], logs: &[BlockLog], blocks: &mut [Block]) -> Vec<Buffer> {
    let mut sizes = BTreeMap::new();
    for (_, entry) in logs.iter().flat_map(|log| &log.warps).flat_map(|warp| &warp.lasting) {
        if let Entry::Access { request, .. } = entry {
            let size = sizes.entry(request.buffer).or_insert(8);
            *size = request.element.clamp(1, *size);
        }
    }
    let (used, mut seen) = (Vec::from_iter(sizes), HashMap::<usize, Vec<u128>>::new());
    for step in blocks.iter_mut().flat_map(|block| &mut block.steps) {
        if let Action::Access { buffer, values, .. } = &mut step.action {
            seen.entry(*buffer).or_default().extend(&*values);
            *buffer = used.partition_point(|(known, _)| known < buffer);
        }
    }
    let typed = |(number, size): (usize, usize)| Buffer {
        element: Element::guess_for_buffer(size as u32, &seen.remove(&number).unwrap_or_default()),
        ..all[number].clone()
    };
    used.into_iter().map(typed).collect()
}

/// Gives all shuffles of one line the type that their values suggest.
fn guess_shuffled_types(blocks: &mut [Block]) {
    let mut lines = HashMap::<_, (Vec<u128>, Vec<&mut Element>)>::new();
    for Step { file, line, action, .. } in blocks.iter_mut().flat_map(|block| &mut block.steps) {
        if let Action::Shuffle { offered, element, .. } = action {
            let (values, elements) = lines.entry((file, line)).or_default();
            values.extend(&*offered);
            elements.push(element);
        }
    }
    for (values, elements) in lines.into_values() {
        let guess = Element::guess(4, values);
        elements.into_iter().for_each(|element| *element = guess);
    }
}

fn arguments(grid: &Grid) -> Vec<(String, String)> {
    let parameters = grid.parameter_names().into_iter().zip(&grid.launch.kernel.parameters);
    let numbers = parameters.filter(|(_, bytes)| (1..=8).contains(&bytes.len()));
    let shown = numbers.filter_map(|(name, bytes)| {
        let bits = grid.argument(bytes.start, bytes.len());
        let element = Element::guess(bytes.len() as u32, [bits.into()]);
        grid.memory.find(bits).is_none().then(|| (plain(&name).into(), element.text(bits.into())))
    });
    shown.collect()
}

fn sources(grid: &Grid, blocks: &[Block], findings: &[Finding]) -> Vec<(Arc<str>, String)> {
    let stepped = blocks.iter().flat_map(|block| &block.steps).map(|step| step.file.clone());
    let quoted = findings.iter().flat_map(|it| &it.labels).map(|(place, _)| file_of(place));
    let mut sources = Vec::<(Arc<str>, String)>::new();
    for file in stepped.chain(quoted) {
        if sources.iter().all(|(known, _)| *known != file) {
            let text = if &*file == "PTX" { Some(listing(grid)) } else { grid.host.source(&file) };
            sources.push((file, text.unwrap_or_default()));
        }
    }
    sources
}

/// The instructions that have no line of source, each on its line of the PTX.
fn listing(grid: &Grid) -> String {
    let mut lines = Vec::new();
    for place in &grid.program.places {
        if let Place::Ptx { line: line @ 1.., text } = place {
            lines.resize(lines.len().max(*line as usize), "");
            lines[*line as usize - 1] = text;
        }
    }
    lines.join("\n")
}
