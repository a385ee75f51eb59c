//! The work that an answer's host code has queued. Only the emulator reports it.

use std::collections::HashMap;
use std::ffi::c_void;
use std::time::Duration;
use std::{ptr, thread};

use anyhow::Result;
use common::{Lab, Operation};
use cudarc::driver::CudaStream;
use cudarc::driver::sys::cuLaunchHostFunc;

use crate::Trial;

/// The metric by which `cargo xtask learn` knows that the results must come from the device. It
/// then runs the check again with the device's stores dropped, and requires that it fails.
const FROM_DEVICE: &str = "results_from_device";
/// How many `f32`s a sector holds.
const PER_SECTOR: usize = 8;

/// The work of one call of host code.
#[derive(Default)]
pub struct Queued {
    pub operations: Vec<Operation>,
    launches: Vec<Launch>,
    /// How many of the launches the code had not waited for when it returned.
    pub unfinished: usize,
}

struct Launch {
    kernel: String,
    device: u64,
    /// The most `f32`s that it can have stored.
    stored: usize,
}

impl Queued {
    /// How many operations have `word` in their names.
    pub fn count(&self, word: &str) -> usize {
        self.operations.iter().filter(|operation| operation.name.contains(word)).count()
    }

    fn launches_of(&self, kernel: &str) -> impl Iterator<Item = &Launch> {
        self.launches.iter().filter(move |launch| launch.kernel == kernel)
    }
}

impl Trial<'_> {
    /// Calls host code, and notes the copies, launches and library calls that it queues.
    pub fn observe<R>(&mut self, work: impl FnOnce(&Lab) -> Result<R>) -> Result<R> {
        let operations =
            |lab: &Lab| lab.read_report(|it| it.operations.clone()).map(Option::unwrap_or_default);
        self.lab.context().synchronize()?;
        let earlier = (operations(self.lab)?.len(), launches(self.lab)?.len());
        let result = work(self.lab)?;
        let finished = launches(self.lab)?.len();
        self.lab.context().synchronize()?;
        let mut launches = launches(self.lab)?;
        self.queued = Queued {
            operations: operations(self.lab)?.split_off(earlier.0),
            unfinished: launches.len() - finished,
            launches: launches.split_off(earlier.1),
        };
        Ok(result)
    }

    /// Requires that the observed work included a library call with `word` in its name.
    pub fn called(&mut self, word: &str) -> Result<()> {
        self.lab.metric(FROM_DEVICE, true);
        self.require(self.queued.count(word) > 0, &format!("{word} did not make them"))
    }

    /// Requires that the observed launches of `kernel` stored so many elements between them.
    pub fn made_by(&mut self, kernel: &str, elements: usize) -> Result<()> {
        self.lab.metric(FROM_DEVICE, true);
        let stored: usize = self.queued.launches_of(kernel).map(|launch| launch.stored).sum();
        let fault = match stored {
            0 => format!("`{kernel}` did not make them"),
            _ => format!("`{kernel}` did only part of the work"),
        };
        self.require(stored >= elements, &fault)
    }

    /// Requires that on `count` devices each, `kernel` stored at least `least` elements.
    pub fn made_on_devices(&self, kernel: &str, count: usize, least: usize) -> Result<()> {
        let mut stored = HashMap::<_, usize>::new();
        for launch in self.queued.launches_of(kernel) {
            *stored.entry(launch.device).or_default() += launch.stored;
        }
        let used = stored.values().filter(|&&stored| stored >= least).count();
        self.require(used == count, &format!("only {used} of {count} devices had a fair share"))
    }
}

/// Holds up what is queued on `stream` next, as earlier work would on a GPU. Otherwise the emulator
/// finishes it at the first query, and asking once would be as good as waiting.
pub fn keep_busy(stream: &CudaStream) -> Result<()> {
    extern "C" fn pause(_: *mut c_void) {
        thread::sleep(Duration::from_millis(50));
    }
    // SAFETY: `pause` uses neither its argument nor the driver.
    Ok(unsafe { cuLaunchHostFunc(stream.cu_stream(), Some(pause), ptr::null_mut()) }.result()?)
}

/// Every launch that has run so far.
fn launches(lab: &Lab) -> Result<Vec<Launch>> {
    let launches = lab.read_report(|report| {
        let launches = report.launches.iter().map(|launch| Launch {
            kernel: launch.kernel.clone(),
            device: launch.stream.0,
            stored: launch.total.global_store_sectors as usize * PER_SECTOR,
        });
        launches.collect()
    });
    Ok(launches?.unwrap_or_default())
}

/// The most operations that must run one after another. Frees and host functions are queued too, but
/// are no work for the device, and do not count.
pub fn longest_chain(queued: &[Operation]) -> usize {
    let mut chains = HashMap::new();
    for Operation { id, after, name, .. } in queued {
        let before = after.iter().filter_map(|id| chains.get(id)).max().unwrap_or(&0);
        chains.insert(id, before + usize::from(name != "free" && name != "host function"));
    }
    chains.into_values().max().unwrap_or(0)
}
