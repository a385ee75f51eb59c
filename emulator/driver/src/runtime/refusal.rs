//! Why a call was refused, which its status alone does not say.
//!
//! Whatever refuses leaves its reason here, as with `errno`. It is printed only if the status
//! reaches the program, and not if the driver itself gets over it.

use std::cell::Cell;
use std::fmt::Display;

use report::Finding;

use super::{Error, Result, Runtime};
use crate::host::tell_once;

// This thread's last refusal, and its reason unless none is due.
thread_local!(static LAST: Cell<Option<(Error, Option<String>)>> = const { Cell::new(None) });
// The call of the CUDA runtime that this thread is in.
thread_local!(static CALLER: Cell<Option<&'static str>> = const { Cell::new(None) });

/// Makes this thread's refusals name `caller` in place of the driver's call.
pub fn speak_for(caller: Option<&'static str>) {
    CALLER.set(caller);
}

impl Error {
    /// This status, with its cause and its cure.
    pub fn because(self, why: impl Display) -> Self {
        self.leave(Some(why.to_string()))
    }

    /// This status, where it is a normal answer or has been explained already.
    pub fn quietly(self) -> Self {
        self.leave(None)
    }

    /// Fails with this status, for the reason given, unless `condition` holds.
    pub fn require(self, condition: bool, why: impl Display) -> Result<()> {
        if condition { Ok(()) } else { Err(self.because(why)) }
    }

    /// The refusal of a number that the enumeration `name` lacks.
    pub fn no_such(name: &str, number: impl Display) -> Self {
        Self::InvalidValue.because(format_args!("{number} is no `{name}`; use one from `cuda.h`"))
    }

    fn leave(self, why: Option<String>) -> Self {
        // Destructors still make calls while their thread ends.
        _ = LAST.try_with(|last| last.set(Some((self, why))));
        self
    }

    /// The reason for a status that has only one. Others are normal answers, or are the faults of
    /// kernels, which are explained when they happen.
    fn usual_reason(self) -> Option<&'static str> {
        Some(match self {
            Self::NotInitialized => "the driver has not started; call `cuInit` first",
            Self::ContextIsDestroyed => {
                "the context has been destroyed, released or reset; keep it until its last use, or \
                 make a live one current"
            }
            Self::CaptureInvalidated => {
                "an earlier call failed and spoiled the capture; mend that call, and capture again"
            }
            Self::CaptureImplicit => {
                "the default stream would have to wait for a capture; give this work to the \
                 capturing stream, or do it before the capture begins"
            }
            Self::CaptureIsolation => {
                "a capturing stream cannot wait for an event from outside its capture; wait before \
                 the capture begins (cudarc makes such waits for each buffer, unless \
                 `disable_event_tracking` is called before the buffers are made)"
            }
            Self::CaptureMerge => {
                "the event belongs to another capture; begin one capture only, and let other \
                 streams join it by waiting for its events"
            }
            Self::CaptureUnmatched => "end a capture in the stream in which it began",
            Self::CaptureUnjoined => {
                "a stream that joined the capture has work that nothing waits for; record an event \
                 after it, and make the first stream wait for that event"
            }
            Self::CaptureWrongThread => {
                "another thread began the capture; end it in that thread, or begin it in relaxed mode"
            }
            Self::CapturedEvent => {
                "the event was recorded in a capture, where nothing runs; record it outside, around \
                 the graph's launch"
            }
            _ => return None,
        })
    }
}

/// Does the work of the driver's call `name`, and says why it fails, if it does.
pub fn explained(name: &str, work: &dyn Fn() -> Result<()>) -> Result<()> {
    let result = work();
    let last = LAST.try_with(Cell::take).ok().flatten();
    let Err(error) = result else { return result };
    let why = match last {
        Some((refusal, why)) if refusal == error => why,
        _ => error.usual_reason().map(String::from),
    };
    if let Some(why) = why {
        // Programs are written without the suffixes that `cuda.h` adds.
        let name = CALLER.get().or(name.split('_').next()).unwrap_or(name);
        tell_once(&format!("emulator: {name} failed: {why}"));
    }
    result
}

impl Runtime {
    /// Refuses an argument that is a finding too. With its check off, one line says the same.
    pub(super) fn refuse<T>(&self, finding: &Finding) -> Result<T> {
        if self.settings.checks.has(finding.check) {
            self.reporter.finding(finding);
            return Err(Error::InvalidValue.quietly());
        }
        Err(Error::InvalidValue.because(in_one_line(finding)))
    }
}

pub(super) fn in_one_line(Finding { title, notes, help, .. }: &Finding) -> String {
    let details = Vec::from_iter(notes.iter().chain(help).map(String::as_str));
    format!("{title}: {}", details.join("; "))
}
