//! Writing a file so that nobody ever finds half of it.
//!
//! It is here because this is the lowest crate that needs it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

/// Gives `path` the content `bytes` in one step. A failure or a Ctrl-C leaves no draft behind.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |draft| File::create_new(draft)?.write_all(bytes))
}

/// Lets `make` create a draft beside `path`, which then takes its place.
pub(crate) fn replace_with(
    path: &Path,
    make: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    // Processes on several hosts may share a folder, so a process's id is not enough.
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let draft = path.with_file_name(format!(".draft-{}-{now}", process::id()));
    uninterrupted(|| {
        make(&draft).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
            let _ = fs::remove_file(&draft);
        })
    })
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
