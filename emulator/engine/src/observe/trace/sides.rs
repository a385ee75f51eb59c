//! Finds the steps that a finding is about.

use report::trace::{self, Action, Kind, Moment, Side, Step};
use report::{Finding, Place};

use super::steps::file_of;
use crate::kernel::Launch;
use crate::registers::LANES;

/// A block's number in the grid, and its steps with their times.
pub type TimedBlock = (u64, Vec<(u64, Step)>);

/// Ties `finding`, which was noticed at `time`, to the steps of `blocks`.
pub fn tie(finding: &Finding, time: u64, launch: &Launch, blocks: &[TimedBlock]) -> trace::Finding {
    let candidates = |(place, label): &(Place, String)| {
        let named = launch.thread_named_in(label);
        let mut all = named.map_or(Vec::new(), |named| moments(blocks, named, place, time));
        // A line such as `*total += 1` both reads and writes, and the label says which is meant.
        all.sort_by_key(|it| contradicts(&blocks[it.block].1[it.step].1, label));
        all
    };
    let candidates = Vec::from_iter(finding.labels.iter().map(candidates));
    let mut best = Vec::from_iter(candidates.iter().map(|all| all.first().copied()));
    // In a loop, a thread comes to its line many times. A race is about two that clash.
    if let [ours, theirs] = &candidates[..] {
        let mut pairs = ours.iter().flat_map(|&a| theirs.iter().map(move |&b| [a, b]));
        if let Some(pair) = pairs.find(|&pair| clash(blocks, pair)) {
            best = pair.map(Some).into();
        }
    }
    let side = |((place, text), moment): (&(Place, String), _)| Side {
        file: file_of(place),
        line: place.line(),
        text: text.clone(),
        moment,
    };
    trace::Finding {
        is_warning: finding.is_warning,
        title: finding.title.clone(),
        sides: finding.labels.iter().zip(best).map(side).collect(),
        notes: finding.notes.clone(),
        help: finding.help.clone(),
    }
}

/// The steps of a thread at `place`: from `time` backwards, and then the later ones.
fn moments(
    blocks: &[TimedBlock],
    (number, thread): (u64, usize),
    place: &Place,
    time: u64,
) -> Vec<Moment> {
    let Some(block) = blocks.iter().position(|(known, _)| *known == number) else {
        return Vec::new();
    };
    let steps = &blocks[block].1;
    let is_there = |step: &Step| {
        step.warp as usize == thread / LANES
            && step.lanes >> (thread % LANES) & 1 == 1
            && (&*step.file, step.line) == (place.file(), place.line())
            && !matches!(step.action, Action::Barrier { released: true } | Action::Gap)
    };
    let now = steps.partition_point(|(at, _)| *at <= time);
    let found = (0..now).rev().chain(now..steps.len()).filter(|&step| is_there(&steps[step].1));
    found.map(|step| Moment { block, step, thread: thread as u32 }).collect()
}

fn contradicts(step: &Step, label: &str) -> bool {
    let Action::Access { kind, .. } = step.action else { return false };
    let verbs = [(Kind::Read, " reads "), (Kind::Write, " writes "), (Kind::Atomic, " updates ")];
    verbs.iter().any(|&(meant, verb)| label.contains(verb) && kind != meant)
}

/// Whether two threads use the same byte, and one of them changes it.
fn clash(blocks: &[TimedBlock], pair: [Moment; 2]) -> bool {
    let touched = |moment: Moment| {
        let (_, step) = &blocks[moment.block].1[moment.step];
        let Action::Access { buffer, kind, size, offsets, .. } = &step.action else { return None };
        let all = step.active().cycle().zip(offsets);
        let own = all.filter(|(lane, _)| *lane == moment.thread % LANES as u32);
        let ranges = Vec::from_iter(own.map(|(_, &start)| start..start + u64::from(*size)));
        Some((*buffer, *kind != Kind::Read, ranges))
    };
    let [Some(a), Some(b)] = pair.map(touched) else { return false };
    let overlap = || a.2.iter().any(|a| b.2.iter().any(|b| a.start < b.end && b.start < a.end));
    a.0 == b.0 && (a.1 || b.1) && overlap()
}
