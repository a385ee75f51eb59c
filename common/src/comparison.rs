//! A tuned kernel beside the book's version and a peer. `cargo xtask bench` reads the metrics.

use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::{Counters, Lab, Table, cell, is_skip, skip};

/// How often each side is timed in [`Comparison::time_in_turn`].
const TURNS: usize = 7;

/// Lets a GPU get back the clock that heavy arithmetic has cost it.
fn rest(lab: &Lab) {
    thread::sleep(Duration::from_millis(lab.by_device(100, 0)));
}

/// What a version stands for in a [`Comparison`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The book's way to do the work.
    Book,
    /// The obvious way, in a lesson that is not from the book. It takes the book's place.
    First,
    /// A step on the way from there.
    Step,
    /// The best of what is to be had elsewhere.
    Peer,
    /// The book's way, where that is also the best.
    BookAndPeer,
    /// The tuned kernel.
    Tuned,
}

struct Version {
    role: Role,
    name: String,
    ms: Option<f64>,
    counters: Counters,
}

/// Versions of the same work, with their times on a GPU and their counters on the emulator.
#[derive(Default)]
pub struct Comparison {
    versions: Vec<Version>,
    /// The name of a peer that cannot run here, and the reason.
    missing: Option<(String, String)>,
    /// The floating-point operations of the work, if arithmetic limits it.
    operations: Option<usize>,
}

impl Comparison {
    /// For work that arithmetic limits. The GPU then rests before each version, and the table gives TFLOP/s.
    pub fn of_operations(operations: usize) -> Self {
        Self { operations: Some(operations), ..Self::default() }
    }

    /// Times `work` as [`Lab::time`] does, and adds it as a version.
    pub fn time(
        &mut self,
        lab: &Lab,
        role: Role,
        name: &str,
        work: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        lab.context().synchronize()?;
        if self.operations.is_some() {
            rest(lab);
        }
        let earlier = lab.read_report(|report| report.launches.len())?.unwrap_or(0);
        let ms = lab.time(work)?.ms();
        let mut counters = Counters::default();
        lab.read_report(|report| {
            report.launches[earlier..].iter().for_each(|launch| counters += launch.total);
        })?;
        self.versions.push(Version { role, name: name.into(), ms, counters });
        Ok(())
    }

    /// Times the tuned kernel and its peer in turn, several times, and adds each one's median.
    /// Heavy arithmetic lowers a GPU's clock, which would otherwise favour whichever ran first.
    pub fn time_in_turn(
        &mut self,
        lab: &Lab,
        tuned: (&str, impl FnMut() -> Result<()>),
        (name, mut peer): (&str, impl FnMut() -> Result<()>),
    ) -> Result<()> {
        self.take_turns(lab, tuned, |turns| turns.time(lab, Role::Peer, name, &mut peer))
    }

    /// Like [`time_in_turn`](Self::time_in_turn), for a peer in another process, which times itself
    /// and gives its milliseconds.
    pub fn time_in_turn_with(
        &mut self,
        lab: &Lab,
        tuned: (&str, impl FnMut() -> Result<()>),
        (name, mut peer_ms): (&str, impl FnMut() -> Result<f64>),
    ) -> Result<()> {
        self.take_turns(lab, tuned, |turns| {
            let (ms, counters) = (Some(peer_ms()?), Counters::default());
            turns.versions.push(Version { role: Role::Peer, name: name.into(), ms, counters });
            Ok(())
        })
    }

    fn take_turns(
        &mut self,
        lab: &Lab,
        (tuned_name, mut tuned): (&str, impl FnMut() -> Result<()>),
        mut add_peer: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut turns = Self::default();
        for _ in 0..lab.by_device(TURNS, 1) {
            rest(lab);
            turns.time(lab, Role::Tuned, tuned_name, &mut tuned)?;
            rest(lab);
            add_peer(&mut turns)?;
        }
        turns.versions.sort_by(|a, b| a.ms.unwrap_or(0.0).total_cmp(&b.ms.unwrap_or(0.0)));
        for role in [Role::Tuned, Role::Peer] {
            let mut side: Vec<_> = turns.versions.extract_if(.., |it| it.role == role).collect();
            self.versions.push(side.swap_remove(side.len() / 2));
        }
        Ok(())
    }

    /// Gives what the peer `name` needs in order to run, or else notes why the peer is missing.
    pub fn peer_needs<T>(&mut self, name: &str, needed: Result<T>) -> Option<T> {
        needed.map_err(|why| self.missing = Some((name.into(), format!("{why:#}")))).ok()
    }

    /// Starts the peer `name`, which only a GPU can run, or else notes why it is missing. If `start`
    /// ends in any error but a skip, the program fails.
    pub fn start_peer<T>(
        &mut self,
        lab: &mut Lab,
        name: &str,
        start: impl FnOnce() -> Result<T>,
    ) -> Option<T> {
        let started = if lab.is_emulated() { skip("it needs a GPU") } else { start() };
        if let Some(why) = started.as_ref().err().filter(|why| !is_skip(why)) {
            lab.fail(format_args!("{name}: {why:#}"));
        }
        self.peer_needs(name, started)
    }

    /// Makes the times those of one of the `parts` that each version's work consists of.
    pub fn per(mut self, parts: usize) -> Self {
        let times = self.versions.iter_mut().filter_map(|version| version.ms.as_mut());
        times.for_each(|ms| *ms /= parts as f64);
        self
    }

    /// Prints the table and records the metrics. If memory limits the work, `bytes` is the least
    /// that it has to read and write.
    pub fn report(self, lab: &mut Lab, bytes: Option<usize>) -> Result<()> {
        let find = |roles: &[Role]| self.versions.iter().find(|v| roles.contains(&v.role));
        let book_ms = find(&[Role::Book, Role::First, Role::BookAndPeer]).and_then(|book| book.ms);
        let tuned_ms = find(&[Role::Tuned]).and_then(|tuned| tuned.ms);
        let gb_per_s = |ms: Option<f64>| Some(bytes? as f64 / ms? / 1e6);
        let tflop_per_s = |ms: Option<f64>| Some(self.operations? as f64 / ms? / 1e9);

        let mut table = Table::new([
            "version",
            "ms",
            "speed-up",
            "GB/s",
            "TFLOP/s",
            "warp instructions",
            "sectors",
        ]);
        for Version { role, name, ms, counters } in &self.versions {
            let count = |count: u64| cell((count > 0).then_some(count as f64), 0);
            table.row([
                format!("{}{name}", role.label()),
                cell(*ms, 4),
                cell(book_ms.zip(*ms).map(|(book_ms, ms)| book_ms / ms), 2),
                cell(gb_per_s(*ms), 0),
                cell(tflop_per_s(*ms), 1),
                count(counters.warp_instructions),
                count(counters.sectors()),
            ]);
        }
        println!("{table}");

        lab.metric("ours_ms", tuned_ms);
        lab.metric("book_ms", book_ms);
        if let Some(peer) = find(&[Role::Peer, Role::BookAndPeer]) {
            lab.metric("peer", &*peer.name);
            lab.metric("peer_ms", peer.ms);
        } else if let Some((name, why)) = &self.missing {
            println!("The peer, {name}, is missing: {why}.");
            lab.metric("peer", &**name);
            lab.metric("peer_missing", &**why);
        }
        if let Some(bytes) = bytes {
            let speeds = gb_per_s(tuned_ms).zip(lab.copy_bandwidth(bytes)?);
            lab.metric("copy_fraction", speeds.map(|(tuned, copy)| tuned / copy));
        }
        Ok(())
    }
}

impl Role {
    fn label(self) -> &'static str {
        match self {
            Self::Book | Self::BookAndPeer => "book:  ",
            Self::First => "first: ",
            Self::Step => "step:  ",
            Self::Peer => "peer:  ",
            Self::Tuned => "tuned: ",
        }
    }
}
