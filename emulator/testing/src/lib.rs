//! Lets a test under `cuda-emulate` assert on what its kernels cost, and expect a finding.
//!
//! ```no_run
//! use cuda_emulate_test::{Check, count, expect_finding};
//! # fn transpose() {}
//! # fn transpose_without_the_barrier() {}
//!
//! if let Some(counters) = count(|| transpose()) {
//!     assert!(counters.sectors() <= 1024);
//! }
//! expect_finding(Check::Race, || transpose_without_the_barrier());
//! ```
//!
//! Both see all the work that the process queues meanwhile, on any thread and stream, whether or
//! not it is waited for. `cuda-emulate` gives each test a process of its own.
//!
//! On a GPU there are no counters and no findings. Both then give `None`, and say on standard error
//! what was not checked.

// This is a copy of the emulator's own file, so that this crate needs no other of the workbook's and
// can be copied into any project. The workbook's tests see that the two agree.
mod counters;
mod watch;

use std::ffi::CStr;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::thread;

pub use counters::Counters;
use watch::Watch;

/// A family of mistakes that the emulator looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// Accesses that are out of bounds, misaligned or after a free; also traps and failed asserts.
    Memory,
    /// Reads of memory that nothing wrote.
    Init,
    /// Conflicting accesses that nothing orders.
    Race,
    /// Missed barriers, wrong masks, deadlocks and endless kernels.
    Sync,
}

impl Check {
    fn name(self) -> &'static CStr {
        match self {
            Self::Memory => c"memory",
            Self::Init => c"init",
            Self::Race => c"race",
            Self::Sync => c"sync",
        }
    }
}

/// Whether this process runs on the emulator. A test may choose a smaller size there.
pub fn is_emulated() -> bool {
    watch::is_possible()
}

/// Runs `work`, and gives the sum of the counters of the kernels that it launches.
///
/// # Panics
///
/// If it launches none, since any budget would then be met.
#[must_use = "the counters check nothing by themselves"]
#[track_caller]
pub fn count(work: impl FnOnce()) -> Option<Counters> {
    let Some(watch) = Watch::begin(None) else {
        work();
        tell_unchecked("its counters");
        return None;
    };
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let seen = watch.end();
    result.unwrap_or_else(|payload| panic::resume_unwind(payload));
    assert!(seen.count("launches") > 0, "no kernel was launched, so there is nothing to count");
    Some(Counters::from_names(|name| seen.count(name)))
}

/// Runs `work`, which must draw a finding of this `check`, and gives the text of all that it draws.
///
/// Those findings do not fail the test. Nor does an error or a panic of `work`, which a fault
/// brings with it. After a fault the context is unusable, so make this a test's last step.
///
/// On a GPU, `work` is not run, because its mistake could spoil the other tests.
///
/// # Panics
///
/// If there is no such finding.
#[track_caller]
pub fn expect_finding<T>(check: Check, work: impl FnOnce() -> T) -> Option<String> {
    let Some(watch) = Watch::begin(Some(check.name())) else {
        tell_unchecked("the finding that it expects");
        return None;
    };
    _ = panic::catch_unwind(AssertUnwindSafe(|| drop(work())));
    let (findings, name) = (watch.end().findings, check.name().to_string_lossy());
    assert!(
        findings.lines().any(|line| line.starts_with(&format!("error[{name}]"))),
        "expected a finding of the check `{name}`, but the emulator found {}",
        if findings.is_empty() { "no mistake".into() } else { format!("only this:\n{findings}") }
    );
    Some(findings)
}

/// Unlike `eprintln!`, this is shown for a test that passes.
fn tell_unchecked(what: &str) {
    let test = thread::current().name().unwrap_or("a test").to_owned();
    let line = format!("note: `{test}` did not check {what}, which needs cuda-emulate\n");
    _ = io::stderr().write_all(line.as_bytes());
}
