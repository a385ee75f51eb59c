//! Finds operations that touch the same memory while nothing orders them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Runtime;
use super::order::Ticket;
use super::task::{Action, Operation, StreamName};
use crate::memory::{Access, Footprint, Memory, Stray};
use crate::report::{Finding, Place};
use crate::settings::Check;

/// How many operations are remembered while the host waits for none of them.
const REMEMBERED: usize = 4096;

/// The operations that have run and may yet turn out to race.
#[derive(Default)]
pub struct History(VecDeque<Trace>);

struct Trace {
    ticket: Arc<Ticket>,
    stream: StreamName,
    actor: Actor,
    footprint: Footprint,
}

enum Actor {
    Kernel(String),
    Free,
    Other(String),
}

/// One of the two operations in a race, with its access.
type Party<'a> = (&'a Trace, &'a (Access, Option<Place>));

impl History {
    pub fn has_rival(&self, ticket: &Ticket) -> bool {
        self.0.iter().any(|old| !ticket.follows(&old.ticket))
    }

    /// Reports the races of an operation that has just run, and remembers it.
    pub fn add(&mut self, runtime: &Runtime, operation: &Operation, footprint: Footprint) {
        let actor = match operation.task.action {
            Action::Kernel(_) => Actor::Kernel(operation.task.name.clone()),
            Action::Free(_) => Actor::Free,
            _ => Actor::Other(operation.task.name.clone()),
        };
        let ticket = operation.ticket.clone();
        let new = Trace { ticket, stream: operation.stream, actor, footprint };
        for old in self.0.iter().filter(|old| !new.ticket.follows(&old.ticket)) {
            let (first, second) =
                if old.ticket.id < new.ticket.id { (old, &new) } else { (&new, old) };
            if let Some((address, one, other)) = first.footprint.conflict(&second.footprint) {
                let bytes = locate(&runtime.memory, address);
                runtime.reporter.finding(&finding((first, one), (second, other), &bytes));
            }
        }
        if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(new);
    }

    pub fn forget(&mut self, is_settled: &dyn Fn(&Ticket) -> bool) {
        self.0.retain(|old| !is_settled(&old.ticket));
    }
}

/// Words a race, with the parties in the order of their submission.
fn finding(first: Party, second: Party, bytes: &str) -> Finding {
    let frees = [first, second].iter().any(|(trace, _)| matches!(trace.actor, Actor::Free));
    let title = if frees { "race with a free in another stream" } else { "race between streams" };
    let mut finding = Finding::new(Check::Race, title);
    for (trace, (access, place)) in [second, first] {
        if let (Actor::Kernel(name), None) = (&trace.actor, &finding.kernel) {
            finding = finding.in_kernel(name);
        }
        if let Some(place) = place {
            let label = format!("{} {} here", trace.stream, verb(*access));
            finding = finding.label(place.clone(), label);
        }
    }
    finding
        .note(format!("{} {bytes}", deed(first)))
        .note(format!("{} it, and nothing makes it wait", deed(second)))
        .help("record an event after the first, and make the second's stream wait for that event")
}

fn deed((trace, (access, _)): Party) -> String {
    let (stream, verb) = (trace.stream, verb(*access));
    match &trace.actor {
        Actor::Kernel(name) => format!("kernel `{name}` in {stream} {verb}"),
        Actor::Free => format!("{stream} frees"),
        Actor::Other(name) => format!("{name} in {stream} {verb}"),
    }
}

pub fn verb(access: Access) -> &'static str {
    match access {
        Access::Read => "reads",
        Access::Write => "writes",
        Access::Atomic => "atomically accesses",
    }
}

fn locate(memory: &Memory, address: u64) -> String {
    let buffer = match memory.span(address, 1) {
        Ok(span) => span.allocation,
        Err(Stray::Freed { buffer, .. }) => buffer,
        Err(_) => return "a buffer that has since been freed".into(),
    };
    format!("byte {} of {buffer}", address - buffer.base)
}
