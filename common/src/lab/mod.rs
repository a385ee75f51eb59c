//! What a running program has to hand.

mod audit;
mod checks;
mod compare;
mod memory;
mod options;
mod order;
mod timing;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
pub use compare::{Differences, Tolerance};
use cudarc::driver::{CudaContext, CudaStream};
use emulator::settings::Settings;
use kernels::Source;
pub use memory::Bytes;
pub use options::Sizes;
pub use order::Mark;
use serde_json::{Map, Value};
pub use timing::Timing;

use crate::device::library;
use crate::options::Options;
use crate::platform::Journal;
use crate::report::Report;
use crate::{Check, Counters, Finding, Kernel, Module, Real, heap, is_skip};

/// A program's device, the user's options, and the record of its checks.
pub struct Lab {
    context: Arc<CudaContext>,
    modules: RefCell<HashMap<&'static str, Module>>,
    options: Options,
    /// The options that the program has asked about.
    consulted: RefCell<HashSet<String>>,
    fewest_devices: usize,
    /// What the program has declared for its next call of `size`.
    needs: Cell<Option<memory::Needs>>,
    /// The size that the program was given, and the memory that goes with it.
    chosen: OnceCell<memory::ChosenSize>,
    /// The versions that this GPU cannot run.
    left_out: Vec<String>,
    /// `None` on a GPU.
    emulation: Option<Emulation>,
    pub(crate) results: Results,
}

/// What a program has established.
#[derive(Default)]
pub(crate) struct Results {
    pub checks_made: usize,
    pub failures: Vec<String>,
    pub metrics: Map<String, Value>,
}

/// How the emulator was set up, and what it has said so far.
pub(crate) struct Emulation {
    pub settings: Settings,
    pub journal: RefCell<Journal>,
    pub report: RefCell<Report>,
}

impl Lab {
    pub(crate) fn new(
        fewest_devices: usize,
        options: Options,
        emulation: Option<Emulation>,
    ) -> Result<Self> {
        Ok(Self {
            context: CudaContext::new(0)?,
            modules: RefCell::default(),
            options,
            consulted: RefCell::default(),
            fewest_devices,
            needs: Cell::default(),
            chosen: OnceCell::new(),
            left_out: Vec::new(),
            emulation,
            results: Results::default(),
        })
    }

    /// Lets go of the device.
    pub(crate) fn close(self) -> Results {
        self.results
    }

    /// The context of device 0.
    pub fn context(&self) -> Arc<CudaContext> {
        self.context.clone()
    }

    /// The default stream of device 0.
    pub fn stream(&self) -> Arc<CudaStream> {
        self.context.default_stream()
    }

    /// A kernel file, loaded on device 0 the first time that it is asked for.
    pub fn module(&self, source: Source) -> Result<Module> {
        let mut modules = self.modules.borrow_mut();
        if !modules.contains_key(source.path()) {
            modules.insert(source.path(), Module::load(&self.context, source)?);
        }
        Ok(modules[source.path()].clone())
    }

    /// The kernel `name` of [`module(source)`](Self::module).
    pub fn kernel(&self, source: Source, name: &str) -> Result<Kernel> {
        self.module(source)?.kernel(name)
    }

    /// The kernel `name_f32` or `name_f64`, whichever is for `T`.
    pub fn kernel_for<T: Real>(&self, source: Source, name: &str) -> Result<Kernel> {
        self.kernel(source, &format!("{name}_{}", T::NAME))
    }

    /// Lets a program carry on without the version `name`, if loading it ended in a skip. The user
    /// is told why, and `--json` lists the version in the metric `left_out`.
    ///
    /// The emulator has to run every version, so there the skip is still the whole program's.
    pub fn unless_skipped<T>(&mut self, name: &str, loaded: Result<T>) -> Result<Option<T>> {
        match loaded {
            Err(why) if is_skip(&why) && !self.is_emulated() => {
                println!("{name} is left out: {why}.");
                self.left_out.push(name.into());
                self.metric("left_out", self.left_out.clone());
                Ok(None)
            }
            loaded => loaded.map(Some),
        }
    }

    /// Whether the device is the emulator.
    pub fn is_emulated(&self) -> bool {
        self.emulation.is_some()
    }

    /// Skips the program unless the library `name`, such as `"cufft"`, is installed.
    ///
    /// Call this first. cudarc panics when a library is missing, and the program starts afresh if
    /// the library is somewhere that cudarc does not look.
    pub fn require_library(&self, name: &str) -> Result<()> {
        library::require(name)
    }

    /// Records a figure under `metrics` in the output of `--json`. `None` records nothing.
    pub fn metric(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            self.results.metrics.insert(name.into(), value);
        }
    }

    /// Whether mistakes of this kind are being looked for, which they never are on a GPU.
    pub fn detects(&self, check: Check) -> bool {
        self.emulation.as_ref().is_some_and(|emulation| emulation.settings.checks.has(check))
    }

    /// Every mistake that the emulator has found in work that the program has waited for.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        Ok(self.read_report(|report| report.findings.clone())?.unwrap_or_default())
    }

    /// What the emulator has warned of so far. Warnings do not fail a program, and a GPU gives none.
    pub fn warnings(&self) -> Result<Vec<Finding>> {
        Ok(self.read_report(|report| report.warnings.clone())?.unwrap_or_default())
    }

    /// Waits for device 0, and gives the counters of the latest launch. A GPU has none.
    pub fn counters(&self) -> Result<Option<Counters>> {
        self.context.synchronize()?;
        let latest = |report: &Report| report.launches.last().map(|launch| launch.total);
        Ok(self.read_report(latest)?.flatten())
    }

    /// Waits for device 0, and gives the counters of each launch of `kernel` so far.
    pub fn counters_of(&self, kernel: &str) -> Result<Vec<Counters>> {
        self.context.synchronize()?;
        let counters = self.read_report(|report| {
            let launches = report.launches.iter().filter(|launch| launch.kernel == kernel);
            launches.map(|launch| launch.total).collect()
        });
        Ok(counters?.unwrap_or_default())
    }

    /// Looks at the emulator's report, brought up to date. A GPU has none.
    #[doc(hidden)]
    pub fn read_report<T>(&self, read: impl FnOnce(&Report) -> T) -> Result<Option<T>> {
        let Some(emulation) = &self.emulation else { return Ok(None) };
        let mut report = emulation.report.borrow_mut();
        heap::uncounted(|| {
            emulation.journal.borrow_mut().new_records().map(|new| report.extend(new))
        })?;
        Ok(Some(read(&report)))
    }
}
