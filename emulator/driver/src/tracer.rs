//! Under `--trace`: numbers each kernel's launches, and writes what the page is made from.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::sync::Mutex;

use engine::Launch;
use report::record::{Operation, Record};
use report::trace::{Choice, LABEL, Trace};

use crate::host::tell;
use crate::mutex::lock;

/// A process traces at most this many launches because they are chosen.
const MOST_CHOSEN: usize = 48;
/// It traces at most this many more because they went wrong.
const MOST_FAULTY: usize = 8;
/// A trace may take half of what the earlier ones have left of this many bytes, or a sixteenth of all.
const MOST_BYTES: usize = 6 << 20;

pub struct Tracer {
    choice: Choice,
    journal: File,
    label: Option<String>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// How often each kernel has been queued.
    launches: HashMap<String, u64>,
    /// For each queued launch, by its operation: its number, and whether it is to be traced.
    queued: HashMap<u64, (u64, bool)>,
    chosen: usize,
    faulty: usize,
    bytes: usize,
}

impl Tracer {
    pub fn new(choice: Choice) -> Result<Self, String> {
        let journal = OpenOptions::new().append(true).open(&choice.journal);
        let journal = journal.map_err(|why| format!("cannot open the trace's journal: {why}"))?;
        Ok(Self { choice, journal, label: std::env::var(LABEL).ok(), state: Mutex::default() })
    }

    /// Launches are numbered as the program makes them, which need not be as they run.
    pub fn queued(&self, operation: Operation, is_launch: bool) {
        if is_launch {
            let state = &mut *lock(&self.state);
            let number = state.launches.entry(operation.name.clone()).or_default();
            *number += 1;
            let is_chosen = self.choice.has_launch(&operation.name, *number);
            state.chosen += usize::from(is_chosen);
            state.queued.insert(operation.id, (*number, is_chosen && state.chosen <= MOST_CHOSEN));
        }
        self.write(&Record::Operation(operation));
    }

    /// A launch that is not chosen is recorded too, with no blocks, in case it goes wrong.
    pub fn blocks_to_trace(&self, operation: u64, launch: &Launch) -> Option<Vec<[u32; 3]>> {
        let state = lock(&self.state);
        match *state.queued.get(&operation)? {
            (_, true) => Some(self.choice.blocks_of(launch.grid, launch.block)),
            (number, false) => (number == 1 || state.faulty < MOST_FAULTY).then(Vec::new),
        }
    }

    /// A kernel's first launch is always written, if only to say that the kernel exists.
    pub fn ran(&self, operation: u64, trace: Option<Trace>, went_wrong: bool) {
        let mut state = lock(&self.state);
        let Some(((launch, is_chosen), mut trace)) = state.queued.remove(&operation).zip(trace)
        else {
            return;
        };
        state.faulty += usize::from(went_wrong && !is_chosen);
        if is_chosen || went_wrong || launch == 1 {
            trace.shorten((MOST_BYTES.saturating_sub(state.bytes) / 2).max(MOST_BYTES / 16));
            state.bytes += trace.bytes();
            self.write(&Record::Trace(Trace { launch, operation, ..trace }.into()));
        }
    }

    pub fn write(&self, record: &Record) {
        let mut json = record.to_json();
        json["process"] = std::process::id().into();
        json["label"] = self.label.clone().into();
        if let Err(why) = (&self.journal).write_all(format!("{json}\n").as_bytes()) {
            tell(&format!("emulator: cannot write to the trace's journal: {why}"));
        }
    }
}
