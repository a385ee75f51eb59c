//! What the user reads about two operations that touch the same memory while nothing orders them.

use engine::memory::{Access, Memory, Stray, Toucher};
use report::Finding;
use report::settings::Check;

use super::task::{Action, Operation, StreamName};

pub enum Actor {
    Kernel(String, StreamName),
    /// A copy, a memset or a library call.
    Call(String, StreamName),
    Allocation(StreamName),
    Free(StreamName),
    FreeByHost,
}

impl Actor {
    pub fn of(Operation { task, stream, .. }: &Operation) -> Self {
        match task.action {
            Action::Kernel(_) => Self::Kernel(task.name.clone(), *stream),
            Action::Free(_) => Self::Free(*stream),
            _ => Self::Call(task.name.clone(), *stream),
        }
    }
}

/// One side of a race.
type Party<'a> = (&'a Actor, &'a Toucher);

/// The race of two parties, in the order of their submission, if it is a mistake.
pub fn finding([first, second]: [Party; 2], address: u64, memory: &Memory) -> Option<Finding> {
    const EVENT: &str =
        "record an event after the first, and make the second's stream wait for that event";
    let is_peek = first.1.0.only_peeks_at(second.1.0);
    let (title, help) = match (first.0, second.0) {
        (Actor::Allocation(_), Actor::FreeByHost) => return None,
        (Actor::Allocation(_), _) => (
            "race with an allocation in another stream",
            "allocate the buffer in the stream that uses it, or make that stream wait for an \
             event that is recorded after the allocation",
        ),
        (Actor::Free(_), _) | (_, Actor::Free(_)) => ("race with a free in another stream", EVENT),
        (_, Actor::FreeByHost) => (
            "race with a free by the host",
            "`cuMemFree` does not wait for a stream-ordered buffer; use `cuMemFreeAsync`",
        ),
        _ if is_peek => (
            "a plain read races with another stream's atomic",
            "the atomic tests again, so this is commonly harmless; drop the test before it, or \
             read through `volatile`",
        ),
        _ => ("race between streams", EVENT),
    };
    let mut finding = Finding::new(Check::Race, title);
    finding.is_warning = is_peek;
    for (actor, (access, place)) in [second, first] {
        let (Actor::Kernel(name, stream), Some(place)) = (actor, place) else { continue };
        if finding.kernel.is_none() {
            finding = finding.in_kernel(name);
        }
        finding = finding.label(place.clone(), format!("{stream} {} here", verb(*access)));
    }
    let finding = finding
        .note(format!("{} {}", describe(first), locate(memory, address)))
        .note(format!("{} it, and nothing makes it wait", describe(second)));
    Some(finding.help(help))
}

fn describe((actor, (access, _)): Party) -> String {
    let verb = verb(*access);
    match actor {
        Actor::Kernel(name, stream) => {
            format!("kernel `{}` in {stream} {verb}", report::plain_name(name))
        }
        Actor::Call(name, stream) => format!("{name} in {stream} {verb}"),
        Actor::Allocation(stream) => format!("{stream} allocates"),
        Actor::Free(stream) => format!("{stream} frees"),
        Actor::FreeByHost => "the host frees".into(),
    }
}

pub fn verb(access: Access) -> &'static str {
    match access {
        Access::Read | Access::Peek | Access::Watch => "reads",
        Access::Write | Access::Signal => "writes",
        Access::Atomic => "atomically updates",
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
