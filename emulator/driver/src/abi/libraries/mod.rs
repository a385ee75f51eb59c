//! The C interfaces of NVIDIA's libraries: handles, argument checks and statuses.

mod arguments;
mod cublas;
mod cufft;
mod curand;
mod cusolver;
mod cusparse;
mod cutensor;
mod refusal;
mod unsupported;
mod version;

use std::hash::BuildHasherDefault;
use std::hint::black_box;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use engine::Fault;

use crate::host::{tell, tell_once};
use crate::mutex::lock;
use crate::runtime::{ByHandle, CheckedMemory, Error, runtime};
use refusal::{Refusal, Result, calls, statuses};

/// The live objects of one kind. Handles are never reused, so a stale one is always refused.
struct Handles<T> {
    live: Mutex<ByHandle<T>>,
    /// What the header calls such an argument.
    name: &'static str,
    /// What it is to use any other handle. Libraries disagree.
    error: Error,
}

impl<T> Handles<T> {
    const fn new(name: &'static str, error: Error) -> Self {
        Self { live: Mutex::new(ByHandle::with_hasher(BuildHasherDefault::new())), name, error }
    }

    fn add(&self, object: T) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let handle = NEXT.fetch_add(1, Ordering::Relaxed);
        lock(&self.live).insert(handle, object);
        handle
    }

    fn with<R>(&self, handle: usize, action: impl FnOnce(&mut T) -> R) -> Result<R> {
        lock(&self.live).get_mut(&handle).map(action).ok_or_else(|| self.refuse(self.name, handle))
    }

    fn get(&self, handle: usize) -> Result<T>
    where
        T: Clone,
    {
        self.get_as(self.name, handle)
    }

    /// For a call that takes several of this kind.
    fn get_as(&self, name: &str, handle: usize) -> Result<T>
    where
        T: Clone,
    {
        lock(&self.live).get(&handle).cloned().ok_or_else(|| self.refuse(name, handle))
    }

    fn remove(&self, handle: usize) -> Result {
        lock(&self.live).remove(&handle).map(drop).ok_or_else(|| self.refuse(self.name, handle))
    }

    /// For libraries in which destroying a null handle does nothing.
    fn remove_unless_null(&self, handle: usize) -> Result {
        if handle == 0 { Ok(()) } else { self.remove(handle) }
    }

    fn refuse(&self, name: &str, handle: usize) -> Refusal {
        let rule = "one that has been created and not destroyed";
        Refusal::new(self.error, format_args!("`{name}` is {handle:#x}, but must be {rule}"))
    }
}

/// Makes sure that a context is current, and says once that `library` is not NVIDIA's.
///
/// Returns the context's device.
fn start(library: &str) -> Result<usize> {
    let device = runtime()?.ensure_context()?;
    tell_once(&format!("emulator: {library} is a stand-in that computes on the CPU"));
    Ok(device)
}

/// Queues a call that takes `host_bytes` of the host's memory while it runs.
///
/// If the host refuses them now, so does the call. If it has lost them by then, that is a fault.
fn queue(
    stream: usize,
    name: &str,
    host_bytes: usize,
    work: impl Fn(&mut CheckedMemory) -> std::result::Result<(), Fault> + Send + Sync + 'static,
) -> Result {
    afford(name, host_bytes).map_err(|why| Refusal::new(Error::OutOfMemory, why))?;
    let own_name = name.to_owned();
    let queued = runtime()?.queue_call(stream, name, move |memory| {
        afford(&own_name, host_bytes).map_err(|why| {
            tell(&format!("emulator: {why}"));
            Fault::Trap
        })?;
        work(memory)
    });
    queued.map_err(|error| match error {
        Error::InvalidHandle => {
            Refusal::new(error, format_args!("its stream is {stream:#x}, but must be a live one"))
        }
        _ => error.into(),
    })
}

/// Asks the host for memory and gives it back, where an ordinary allocation would abort.
fn afford(name: &str, bytes: usize) -> std::result::Result<(), String> {
    let mut room = Vec::<u8>::new();
    // The compiler may leave out an allocation that nothing looks at.
    let granted = room.try_reserve_exact(bytes).map(|()| drop(black_box(room)));
    granted.map_err(|_| {
        format!("the host cannot spare {} MiB for the {name}; make it smaller", bytes >> 20)
    })
}

/// The work area that a call on `len` elements asks for. It needs none, but overwrites it all the
/// same. So two calls that share one race, and one that was sized for half the problem is overrun.
fn work_bytes(len: usize) -> usize {
    16 * (1 + len.max(1).ilog2() as usize)
}
