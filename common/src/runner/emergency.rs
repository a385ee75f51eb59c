//! Makes sure that a program gets one verdict, even if it panics or the host's memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{Error, Result, anyhow};
use cudarc::driver::sys::CUresult::*;
use cudarc::driver::{DriverError, result};
use serde_json::{Map, Value, json};

use super::outcome::{UNABLE, Verdict, describe};
use crate::kernel::suspects;
use crate::machine::platform::{self, Journal};

/// The program that this process is running.
struct Running {
    journal: Option<Journal>,
    is_emulated: bool,
}

static RUNNING: OnceLock<Running> = OnceLock::new();

pub fn prepare(journal: Option<Journal>, is_emulated: bool) {
    RUNNING.get_or_init(|| Running { journal, is_emulated });
}

/// Prints the verdict, tells the runner of it, and gives its exit status.
pub fn deliver(verdict: &Verdict, metrics: &Map<String, Value>) -> Result<u8> {
    verdict.print();
    let (outcome, status) = (verdict.to_json(metrics), verdict.exit_status());
    if let Some(Running { journal: Some(journal), .. }) = RUNNING.get() {
        journal.append(&json!({ "type": "outcome", "outcome": outcome, "exit_status": status }))?;
    }
    Ok(status)
}

/// Ends the process with a verdict, where it would otherwise abort.
fn abandon(verdict: &Verdict) -> ! {
    platform::flush_device_output();
    platform::exit_at_once(deliver(verdict, &Map::new()).unwrap_or(verdict.exit_status()))
}

/// After a kernel's fault every call fails, so the fault is reported in place of `error`.
pub fn blame_a_kernel(error: Error) -> Error {
    let Err(
        fault @ DriverError(
            CUDA_ERROR_ILLEGAL_ADDRESS
            | CUDA_ERROR_MISALIGNED_ADDRESS
            | CUDA_ERROR_INVALID_ADDRESS_SPACE
            | CUDA_ERROR_ILLEGAL_INSTRUCTION
            | CUDA_ERROR_INVALID_PC
            | CUDA_ERROR_HARDWARE_STACK_ERROR
            | CUDA_ERROR_ASSERT
            | CUDA_ERROR_LAUNCH_TIMEOUT
            | CUDA_ERROR_LAUNCH_FAILED,
        ),
    ) = result::ctx::synchronize()
    else {
        return error;
    };
    let fault = describe(&fault.into());
    // The emulator has already said which kernel it was.
    if RUNNING.get().is_some_and(|running| running.is_emulated) {
        return anyhow!("the device faulted: {fault}");
    }
    let kernel = suspects::describe();
    anyhow!("{kernel} faulted: {fault}; run with --device emulator to see the line")
}

/// Turns a panic into an error. cudarc's library handles panic when dropped after a fault.
pub fn without_panics(body: impl FnOnce() -> Result<()>) -> Result<()> {
    let first = Arc::new(OnceLock::new());
    let stopped = |first: &OnceLock<String>| {
        anyhow!("the program stopped{}", first.get().map_or("", String::as_str))
    };
    // Someone who asks for a backtrace gets the usual report as well.
    let (usual, noted) = (panic::take_hook(), first.clone());
    let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    panic::set_hook(Box::new(move |info| {
        if wants_backtrace {
            usual(info);
        }
        let place = info.location().map(|place| format!(" at {place}")).unwrap_or_default();
        // A second panic, while the first unwinds, would abort the process.
        if noted.set(format!("{place}: {}", info.payload_as_str().unwrap_or("a panic"))).is_err() {
            abandon(&Verdict::of_error(&blame_a_kernel(stopped(&noted))));
        }
    }));
    let ended = panic::catch_unwind(AssertUnwindSafe(body));
    drop(panic::take_hook());
    ended.unwrap_or_else(|_| Err(stopped(&first)))
}

/// The system's allocator, except that a program which asks for too much is told so.
struct Explaining;

#[global_allocator]
static ALLOCATOR: Explaining = Explaining;

fn explained(memory: *mut u8, bytes: usize) -> *mut u8 {
    // Explaining needs a little memory too, so it is tried only once.
    static TRIED: AtomicBool = AtomicBool::new(false);
    if memory.is_null() && RUNNING.get().is_some() && !TRIED.swap(true, Ordering::Relaxed) {
        let reason = format!("the host has no room for {bytes} more bytes; try a smaller --size");
        abandon(&Verdict::Failed(reason, UNABLE));
    }
    memory
}

// SAFETY: each call goes to the system's allocator unchanged, and its result comes back unchanged.
unsafe impl GlobalAlloc for Explaining {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises to us.
        explained(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        explained(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        explained(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
