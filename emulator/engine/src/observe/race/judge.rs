//! Decides whether two accesses that conflict are a race, and how grave a one.

use report::settings::Check;

use super::finding::{Race, Verdict};
use super::order::{Order, Proof, word_key};
use super::record::{Record, Volatility};
use super::shadow::LINE;
use crate::observe::{Event, Findings, Run, Target};
use crate::program::{Action, Idiom};
use crate::registers::{LANES, first_lane};

/// A thread that reads a flag comes after the writes to each word of this many bytes in it.
pub const WORD: usize = 4;

/// The key of the word around the byte at `offset` in the buffer of `event`.
pub fn key(event: &Event, offset: usize) -> u64 {
    let start = match event.target {
        Target::Global(buffer) => buffer.base,
        Target::Shared { rank, variable } => {
            1 << 61 | (event.slot(rank) << 32 | variable << 20) as u64
        }
    };
    word_key(start + (offset / WORD * WORD) as u64)
}

/// Looks for two threads that race on `bytes` of the line at `line`.
pub fn pair(
    event: &Event,
    order: &Order,
    [new, old]: [&Record; 2],
    line: usize,
    mut bytes: u128,
    findings: &mut Findings,
) {
    // Nothing but its own delivery is ordered after a copy in flight.
    let in_flight =
        old.action == Action::Claim && !matches!(new.action, Action::Deliver | Action::Post);
    let is_own = old.has_same_owners(new) && old.action != Action::Post;
    if !in_flight && (is_own || order.warp_follows(event.warp, old.first(), Proof::Seen)) {
        return;
    }
    let sites = [new.site, old.site];
    // Volatile and atomic accesses do not wait in a cache for a fence.
    let is_strong = |it: &Record| it.scope.is_some() || it.volatility != Volatility::Ordinary;
    let needs_fence = !(is_strong(new) && is_strong(old) || findings.has_warned(sites));
    let is_heard = || order.warp_follows(event.warp, old.first(), Proof::Heard);
    if findings.has(Check::Race, sites) || !in_flight && !needs_fence && is_heard() {
        return;
    }

    while bytes != 0 {
        let start = bytes.trailing_zeros();
        let offset = line + start as usize;
        let alike = new.reach(offset).min(old.reach(offset)).min(LINE) as u32;
        bytes &= u128::MAX.unbounded_shl(start + alike);
        let (ours, theirs) = (new.threads_at(offset), old.threads_at(offset));
        for thread in ours {
            let lane = thread % LANES;
            let has_read_since = || {
                let (word, time) = (key(event, offset), old.first().time);
                let rereads = new.volatility == Volatility::VolatileLoad && old.scope.is_some();
                (rereads || new.may_overlap(old))
                    && order.knows(event.warp, lane, &[word], time, Proof::Seen)
            };
            let unordered = |proof| {
                let follows = |other| order.follows(event.warp, lane, old.epoch(other), proof);
                theirs.clone().find(|&other| in_flight || !follows(other))
            };
            let (verdict, other) = match unordered(Proof::Heard) {
                Some(_) if has_read_since() => continue,
                Some(other) => (verdict_on([new, old], event.changed >> lane & 1 == 1), other),
                None if needs_fence && let Some(other) = unordered(Proof::Seen) => {
                    (Verdict::Unfenced, other)
                }
                None => continue,
            };
            let (threads, has_fenced) = ([thread, other], order.has_fenced(event.warp, lane));
            Race { event, new, old, threads, offset, has_fenced }.report(verdict, findings);
            if verdict == Verdict::Harmful {
                return;
            }
        }
    }
}

/// Looks at lanes that all use one element in one instruction.
pub fn broadcast(event: &Event, run: Run, new: &Record, findings: &mut Findings) {
    if new.action == Action::Store && new.scope.is_none() || new.volatility == Volatility::Overwrite
    {
        let followers = run.mask() & run.mask() << 1;
        let overwriters = followers & event.changed;
        // The lanes of an atomic may have gone from the last, which then changed memory first.
        let overwrite = match new.action {
            Action::Store => overwriters != 0,
            _ => (run.mask() & event.changed).count_ones() > 1,
        };
        let thread = event.warp.thread(first_lane(if overwrite { overwriters } else { followers }));
        let (threads, offset) = ([thread, thread - 1], run.offset);
        let race = Race { event, new, old: new, threads, offset, has_fenced: false };
        race.report(verdict_on([new, new], overwrite), findings);
    }
}

/// What a race amounts to, given whether the new access `changes` memory.
fn verdict_on([new, old]: [&Record; 2], changes: bool) -> Verdict {
    let is_atomic =
        |it: &Record| it.action == Action::Update && it.volatility != Volatility::Overwrite;
    // Two threads that both add 1, or both win, write the same value.
    let loses_work = new.idiom == old.idiom && matches!(new.idiom, Idiom::Claim | Idiom::Update);
    if new.is_store() && old.is_store() && !changes && !loses_work {
        Verdict::EqualValues
    } else if new.is_peek() && is_atomic(old) || old.is_peek() && is_atomic(new) {
        Verdict::Peek
    } else {
        Verdict::Harmful
    }
}
