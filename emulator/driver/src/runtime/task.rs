//! What a stream can be asked to do, and how each kind of task is carried out.

use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use engine::memory::Footprint;
use engine::{Fault, Launch};
use report::Finding;
use report::record::Record;
use report::settings::Check;
use report::tally::Count;

use super::buffer::Owned;
use super::clock::Ticket;
use super::context::Health;
use super::order::Frontier;
use super::refusal::in_one_line;
use super::{CheckedMemory, Error, Result, Runtime};
use crate::host::{LaunchHost, now, tell};
use crate::platform::processor_time;

/// A copy, a memset or a library call.
pub type Call = dyn Fn(&mut CheckedMemory) -> std::result::Result<(), Fault> + Send + Sync;

/// Work that can be queued, once or (from a graph) many times.
pub struct Task {
    pub name: String,
    pub action: Action,
    /// Whether it is a copy to or from the program's ordinary memory.
    pub is_pageable: bool,
}

pub enum Action {
    Kernel(Launch),
    Call(Box<Call>),
    /// The program's own code, which is told whether its context has faulted.
    Host(Box<dyn Fn(Result<()>) + Send + Sync>),
    /// Starts the life of a graph's buffer.
    Allocate(Arc<Owned>),
    /// Ends the life of a buffer, whose memory goes when this is dropped.
    Free(Arc<Owned>),
}

impl Task {
    pub fn new(name: &str, action: Action) -> Arc<Self> {
        Arc::new(Self { name: name.into(), action, is_pageable: false })
    }
}

/// A stream as reports name it. Each device counts its own; 0 is the default stream.
#[derive(Clone, Copy)]
pub struct StreamName {
    pub device: usize,
    pub number: u64,
}

impl Display for StreamName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            0 => write!(f, "the default stream")?,
            number => write!(f, "stream {number}")?,
        }
        if self.device > 0 { write!(f, " of device {}", self.device) } else { Ok(()) }
    }
}

/// One submission of a task.
pub struct Operation {
    pub task: Arc<Task>,
    pub ticket: Arc<Ticket>,
    /// What the host had seen finish when it submitted this.
    pub seen: Frontier,
    /// All that it waits for.
    pub after: Frontier,
    /// That, and itself.
    pub done: Frontier,
    pub stream: StreamName,
    pub health: Health,
    pub submitted: Duration,
}

impl Operation {
    /// Carries it out, and returns when it ends on a timeline where each operation starts as soon
    /// as it may. There streams overlap, although here they take turns.
    pub fn run(&self, runtime: &Runtime, footprint: Option<&mut Footprint>) -> Duration {
        let is_host_function = matches!(self.task.action, Action::Host(_));
        // Windows counts processor time in steps of 16 ms, so there most work would take none.
        let clock = if is_host_function || cfg!(windows) { now } else { processor_time };
        // A host function may let the program end, so it counts as run from its start.
        if is_host_function {
            runtime.reporter.count(Count::Unrun, -1);
        }
        let before = clock();
        let result = panic::catch_unwind(AssertUnwindSafe(|| self.act(runtime, footprint)));
        if let Err(error) = result.unwrap_or(Err(Error::Unknown)) {
            self.health.spoil(error);
        }
        if matches!(self.task.action, Action::Kernel(_) | Action::Call(_)) {
            runtime.reporter.count(Count::Unrun, -1);
        }
        self.submitted.max(self.after.finished().unwrap_or_default()) + (clock() - before)
    }

    fn act(&self, runtime: &Runtime, footprint: Option<&mut Footprint>) -> Result<()> {
        match (&self.task.action, self.health.check()) {
            (Action::Host(function), status) => function(status),
            (_, Err(_)) => {}
            (Action::Kernel(launch), _) => self.run_kernel(launch, runtime, footprint)?,
            (Action::Call(call), _) => {
                call(&mut CheckedMemory { runtime, name: &self.task.name, footprint })?;
            }
            (Action::Allocate(buffer), _) => {
                buffer.written.iter().for_each(|written| written.set(0..buffer.size, false));
            }
            (Action::Free(buffer), _) => {
                if let Some(footprint) = footprint {
                    *footprint = Footprint::of_whole(buffer);
                }
            }
        }
        Ok(())
    }

    /// Runs a launch, and passes on its findings, its trace and its counters.
    fn run_kernel(
        &self,
        launch: &Launch,
        runtime: &Runtime,
        footprint: Option<&mut Footprint>,
    ) -> Result<()> {
        let Runtime { memory, settings, reporter, .. } = runtime;
        let (tracer, id) = (reporter.tracer.as_ref(), self.ticket.id);
        let traced = tracer.and_then(|tracer| tracer.blocks_to_trace(id, launch));
        let host = LaunchHost::new(launch, settings, traced);
        let counting = reporter.watcher.settings(settings);
        let outcome = launch.run(&host, memory, &counting, footprint);
        let told = outcome.findings.iter().filter(|it| reporter.finding(it)).count();
        if let Some(tracer) = tracer {
            tracer.ran(id, outcome.trace, told > 0 || outcome.fault.is_some());
        }
        outcome.record.iter().for_each(|record| reporter.watcher.note_launch(record));
        if let Some(mut record) = outcome.record.filter(|_| settings.counters) {
            record.stream = (self.stream.device as u64, self.stream.number);
            reporter.record(&Record::Launch(record.into()));
        }
        if let Some(fault) = outcome.fault {
            explain_fault(runtime, &self.task.name, fault, outcome.findings.last());
            return Err(fault.into());
        }
        Ok(())
    }
}

/// Says why a kernel has faulted, unless a finding has. Every later call fails without a word.
fn explain_fault(runtime: &Runtime, kernel: &str, fault: Fault, finding: Option<&Finding>) {
    let checks = runtime.settings.checks;
    let why = match (fault, finding) {
        (Fault::Assert, _) => "an `assert` failed".into(),
        (Fault::Trap, _) => "it ran a `trap` instruction, as `__trap()` does".into(),
        (Fault::Timeout, _) => return,
        (_, Some(finding)) if checks.has(finding.check) => return,
        (_, Some(finding)) => in_one_line(finding),
        (_, None) => "a thread's stack overflowed; keep large arrays in global memory".into(),
    };
    let line = format!("kernel `{}` faulted: {why}", report::plain_name(kernel));
    let watcher = &runtime.reporter.watcher;
    if watcher.expects_mistakes() {
        watcher.note_mistake(line.clone(), || format!("error[memory]: {line}\n"));
        return;
    }
    tell(&format!("emulator: {line}"));
    // A program may never look at the status, and cudarc's destructors swallow it.
    if checks.has(Check::Memory) {
        runtime.reporter.count(Count::Errors, 1);
    }
}
