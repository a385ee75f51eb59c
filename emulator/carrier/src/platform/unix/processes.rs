//! How processes end.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

/// The signal that ended a process, if one did.
pub(crate) fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// Replaces this process with `command`, so that a debugger follows. It returns only on failure.
pub fn become_command(command: &mut Command) -> io::Error {
    command.exec()
}

/// Makes the process of `command` end when the thread that starts it does, however that happens.
#[cfg(target_os = "linux")]
pub fn end_with_parent(command: &mut Command) -> &mut Command {
    let parent = std::process::id();
    // SAFETY: these are plain system calls, which are allowed between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
            // The parent may have ended just before that.
            if std::os::unix::process::parent_id() != parent {
                libc::_exit(1);
            }
            Ok(())
        })
    }
}

/// macOS cannot tie a child to its parent. Ctrl-C reaches both, but a child outlives a parent that
/// alone is killed.
#[cfg(not(target_os = "linux"))]
pub fn end_with_parent(command: &mut Command) -> &mut Command {
    command
}

/// Puts off a signal that would end the process until `work` is done.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    static ARRIVED: AtomicI32 = AtomicI32::new(0);
    extern "C" fn remember(signal: i32) {
        ARRIVED.store(signal, SeqCst);
    }

    let _turn = ONE_AT_A_TIME.lock();
    // SAFETY: all zeros are a valid action.
    let mut deferring: libc::sigaction = unsafe { std::mem::zeroed() };
    deferring.sa_sigaction = remember as extern "C" fn(i32) as usize;
    deferring.sa_flags = libc::SA_RESTART;
    let exchange = |signal, mut action: libc::sigaction| {
        let new = action;
        // SAFETY: the action is `remember`, which only stores to an atomic, or the one it replaced.
        unsafe { libc::sigaction(signal, &new, &mut action) };
        action
    };

    let signals = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
    let usual = signals.map(|signal| (signal, exchange(signal, deferring)));
    let result = work();
    for (signal, action) in usual {
        exchange(signal, action);
    }
    if let signal @ 1.. = ARRIVED.swap(0, SeqCst) {
        // SAFETY: this only delivers late a signal that the process was sent.
        unsafe { libc::raise(signal) };
    }
    result
}
