//! The driver without its C interface: contexts, modules, buffers, streams, events and graphs.
//!
//! Two locks guard it. [`State`] holds every object and is never held while waiting. The
//! [`Queue`] holds the work that has not run yet, and may be locked while `State` is.

mod advice;
mod buffer;
mod capture;
mod checked_memory;
mod clock;
mod context;
mod copy;
pub mod device;
mod environment;
mod error;
mod event;
pub mod fatbin;
mod free;
mod function;
mod graph;
mod handle;
mod history;
mod image;
mod intervals;
mod launch;
mod library;
mod linker;
mod module;
mod names;
mod order;
mod pageable;
mod peer;
mod pool;
mod preferences;
mod queue;
mod race;
mod refusal;
mod region;
mod stream;
mod submit;
mod task;
mod texture;
pub mod usage;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread::{self, ThreadId};

use engine::memory::Memory;
use report::settings::{Check, Settings};
use report::tally::Count;

pub use advice::{Hint, HintValue};
pub use buffer::BufferFacts;
pub use capture::{CaptureMode, CaptureStatus};
pub use checked_memory::CheckedMemory;
use context::Health;
pub use copy::Mode;
pub use error::{Error, Result};
pub use function::Function;
use handle::Table;
pub use handle::{ByHandle, Handle};
pub use image::{LoadError, LoadResult};
pub use launch::Shape;
use order::{Frontier, Tracks};
pub use pool::PoolAttribute;
use preferences::Preferences;
use queue::{Purpose, Queue};
pub use refusal::{explained, speak_for};
pub use region::{Extent, Layout, Side};
pub use stream::with_per_thread_default_stream;
pub use texture::CudaArray;

use crate::host::tell;
use crate::mutex::lock;
use crate::reporter::Reporter;

static RUNTIME: OnceLock<Result<Runtime>> = OnceLock::new();

/// The process's one driver.
pub struct Runtime {
    pub settings: Settings,
    /// For each ordinal, which of the installed devices it stands for.
    pub visible: Vec<usize>,
    launches_block: bool,
    pub memory: Arc<Memory>,
    pub reporter: Reporter,
    state: Mutex<State>,
    queue: Queue,
}

/// Every object that a handle or an address names.
#[derive(Default)]
struct State {
    devices: Vec<device::Device>,
    threads: HashMap<ThreadId, Thread>,
    contexts: Table<context::Context>,
    modules: Table<module::Loaded>,
    functions: Table<function::Entry>,
    libraries: Table<library::Library>,
    kernels: Table<library::LibraryKernel>,
    links: Table<linker::Link>,
    streams: Table<stream::Stream>,
    events: Table<event::Event>,
    captures: Table<capture::Capture>,
    graphs: Table<graph::Graph>,
    executables: Table<graph::Executable>,
    pools: Table<pool::Pool>,
    arrays: Table<CudaArray>,
    buffers: BTreeMap<u64, buffer::Buffer>,
    device_allocations: u64,
    tracks: Tracks,
}

/// What the driver keeps for each host thread.
#[derive(Default)]
struct Thread {
    contexts: Vec<Handle>,
    capture_mode: CaptureMode,
}

/// The driver, which this starts if nothing has yet.
pub fn runtime() -> Result<&'static Runtime> {
    RUNTIME.get_or_init(Runtime::new).as_ref().map_err(|&error| error)?;
    started()
}

/// The driver, if it has been started.
pub fn started() -> Result<&'static Runtime> {
    if queue::in_host_function() {
        let why = "a host function may not use the driver; let it tell another thread to do so";
        return Err(Error::NotPermitted.because(why));
    }
    // If it failed to start, that has been explained.
    RUNTIME
        .get()
        .ok_or(Error::NotInitialized)?
        .as_ref()
        .map_err(|_| Error::NotInitialized.quietly())
}

/// Runs the work that nothing waited for, so that its output and findings are not lost.
extern "C" fn finish_at_exit() {
    if let Ok(runtime) = started() {
        runtime.flush();
    }
}

impl Runtime {
    fn new() -> Result<Self> {
        let refuse = |why: String| {
            tell(&format!("emulator: {why}"));
            Error::InvalidValue
        };
        let settings = Settings::from_env().map_err(refuse)?;
        let reporter = Reporter::new(&settings).map_err(refuse)?;
        let visible = environment::visible_devices(settings.devices)?;
        reporter.count(Count::Starts, 1);
        let mut state = State::default();
        for ordinal in 0..visible.len() {
            let pool = state.pools.add(pool::Pool::new(ordinal, 0));
            state.devices.push(device::Device::new(pool));
        }
        crate::platform::at_exit(finish_at_exit);
        Ok(Self {
            memory: Arc::new(Memory::new(
                settings.checks.has(Check::Init),
                crate::platform::allocate,
            )),
            settings,
            visible,
            launches_block: environment::launches_block(),
            reporter,
            state: Mutex::new(state),
            queue: Queue::default(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Runs the work up to `goal`, and orders it before whatever is submitted afterwards.
    fn wait(&self, goal: &Frontier) {
        self.queue.advance(self, Purpose::Wait(goal));
        self.note_finished(goal);
    }

    /// Like [`Self::wait`], but gives up if a host function is in the way.
    fn poll(&self, goal: &Frontier, health: &Health) -> Result<()> {
        self.queue.advance(self, Purpose::Poll(goal));
        health.check()?;
        goal.finished().ok_or(Error::NotReady)?;
        self.note_finished(goal);
        Ok(())
    }

    /// Runs all the work that can run, without ordering anything.
    pub fn flush(&self) {
        self.queue.advance(self, Purpose::Flush);
    }

    fn note_finished(&self, work: &Frontier) {
        let mut state = self.state();
        state.tracks.seen.join(work);
        self.queue.note_seen(self, &state.tracks.seen);
    }
}

impl State {
    fn thread(&mut self) -> &mut Thread {
        self.threads.entry(thread::current().id()).or_default()
    }
}
