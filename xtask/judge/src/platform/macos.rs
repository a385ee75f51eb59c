//! What a process is doing, on macOS.

use super::{Limits, State};

/// The kernel enforces the limit of time itself.
pub fn state(process: u32, limits: Limits) -> State {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the record holds only integers, and the call writes at most `size` bytes of it.
    let task = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        libc::proc_pidinfo(process as i32, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        task
    };
    if task.pti_resident_size > limits.bytes {
        State::OverLimit
    } else if task.pti_numrunning > 0 {
        State::Busy
    } else {
        State::Waiting
    }
}
