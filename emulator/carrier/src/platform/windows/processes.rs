//! How processes end.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::process::{self, Command, ExitStatus};
use std::sync::{Mutex, Once, OnceLock};
use std::{io, ptr};

use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

/// A process and all that it starts from now on. They end when this is dropped, or its owner ends.
pub struct Job {
    _handle: OwnedHandle,
}

impl Job {
    /// Each process of the job may allocate `most_bytes`, if that is given.
    ///
    /// # Safety
    ///
    /// `process` must be the open handle of a process.
    pub unsafe fn new(process: RawHandle, most_bytes: Option<usize>) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        if let Some(bytes) = most_bytes {
            limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
            limits.ProcessMemoryLimit = bytes;
        }
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the new handle has no other owner, and `limits` is of that kind and size.
        unsafe {
            let job = HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null()));
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let raw = job.as_raw_handle();
            let is_set = SetInformationJobObject(raw, kind, (&raw const limits).cast(), size) != 0
                && AssignProcessToJobObject(raw, process) != 0;
            if is_set { Ok(Self { _handle: job }) } else { Err(io::Error::last_os_error()) }
        }
    }
}

/// Makes the process of `command` end when this one does, as will all that are started later.
pub fn end_with_parent(command: &mut Command) -> &mut Command {
    static OURS: OnceLock<io::Result<Job>> = OnceLock::new();
    // SAFETY: this handle is always open.
    OURS.get_or_init(|| unsafe { Job::new(GetCurrentProcess(), None) });
    command
}

/// Runs `command`, and ends as it does, since a process cannot be replaced. It returns only on failure.
pub fn become_command(command: &mut Command) -> io::Error {
    match end_with_parent(command).status() {
        Ok(status) => process::exit(status.code().unwrap_or(1)),
        Err(why) => why,
    }
}

/// Windows has no signals.
pub(crate) fn signal_of(_status: ExitStatus) -> Option<i32> {
    None
}

/// Puts off a Ctrl-C until `work` is done.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    static WORKING: Mutex<()> = Mutex::new(());
    static HANDLED: Once = Once::new();
    /// This runs on a thread of its own. Its 0 leaves the rest to the handler that ends the process.
    extern "system" fn wait(_event: u32) -> i32 {
        std::mem::forget(WORKING.lock());
        0
    }

    // SAFETY: the handler is a safe function, and so may run at any time.
    HANDLED.call_once(|| _ = unsafe { SetConsoleCtrlHandler(Some(wait), 1) });
    let _turn = WORKING.lock();
    work()
}
