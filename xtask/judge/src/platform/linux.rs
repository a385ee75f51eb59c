//! What a process is doing, on Linux.

use std::fs;

use super::{Limits, State};

/// The kernel enforces the limits itself.
pub fn state(process: u32, _limits: Limits) -> State {
    if is_busy(process) { State::Busy } else { State::Waiting }
}

/// Whether a thread of `process` or of its descendants is running, ready to, or held up by the disk.
fn is_busy(process: u32) -> bool {
    let mut threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    threads.any(|thread| {
        let read = |file| fs::read(thread.path().join(file)).unwrap_or_default();
        let [status, children] = ["status", "children"].map(read);
        let [status, children] = [&status, &children].map(|it| String::from_utf8_lossy(it));
        ["\nState:\tR", "\nState:\tD"].iter().any(|state| status.contains(state))
            || children.split_whitespace().flat_map(str::parse).any(is_busy)
    })
}
