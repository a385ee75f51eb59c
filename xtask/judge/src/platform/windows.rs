//! Limits on a process, and watching it, on Windows.

use std::io::{self, PipeReader, Read};
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use emulator::platform::Job;
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Threading::GetProcessTimes;

use super::{Limits, State};

const TICKS_IN_A_SECOND: u64 = 10_000_000;

/// Limits can be set only once the process exists, so [`Watched`] does that.
pub fn restrain(_command: &mut Command, _limits: Limits) {}

/// The system ends no process for its time. [`Watched::state`] tells when it is up.
pub fn met_its_limit(_status: ExitStatus) -> bool {
    false
}

/// A child process, and what it prints.
pub struct Watched {
    process: OwnedHandle,
    limits: Limits,
    output: PipeReader,
    job: Mutex<Option<Job>>,
    /// The processor time that it had used at the last look.
    ticks: AtomicU64,
}

impl Watched {
    /// Its standard output counts as printed, unless it is given a place.
    pub fn start(
        command: &mut Command,
        stdout: Option<Stdio>,
        limits: Limits,
    ) -> io::Result<(Child, Self)> {
        let (output, theirs) = io::pipe()?;
        let stdout = stdout.unwrap_or(theirs.try_clone()?.into());
        let mut child = command.stdout(stdout).stderr(theirs).spawn()?;
        // The command would keep the pipe open.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        // SAFETY: `child` keeps the handle open.
        let job = unsafe { Job::new(child.as_raw_handle(), Some(limits.bytes as usize)) };
        let job = Some(job.inspect_err(|_| _ = child.kill())?).into();
        let process = child.as_handle().try_clone_to_owned()?;
        Ok((child, Self { process, limits, output, job, ticks: 0.into() }))
    }

    pub fn output(&self) -> impl Read {
        &self.output
    }

    /// Lets the reader of the output come to an end, by ending all that could still write.
    pub fn finish(&self) -> io::Result<()> {
        self.kill();
        Ok(())
    }

    /// It counts as waiting if it has used no processor time since the last call.
    pub fn state(&self) -> State {
        let mut times = [FILETIME::default(); 4];
        let [created, ended, kernel, user] = &mut times;
        // SAFETY: the handle is open, and the call writes these four times.
        unsafe { GetProcessTimes(self.process.as_raw_handle(), created, ended, kernel, user) };
        let ticks =
            |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        let used = ticks(kernel) + ticks(user);
        if used > self.limits.seconds * TICKS_IN_A_SECOND {
            State::OverLimit
        } else if self.ticks.swap(used, Relaxed) < used {
            State::Busy
        } else {
            State::Waiting
        }
    }

    pub fn kill(&self) {
        *self.job.lock().expect("no thread panics with it") = None;
    }
}
