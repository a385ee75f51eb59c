//! Counts that `cuda-emulate` shares with every process of its command.
//!
//! They lie in a file that is mapped into memory, so they are right however a process ends, and keeping them cannot
//! fail as a write to a report can.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::{env, io};

use memmap2::MmapRaw;

use crate::settings::paths;

/// The files of the tallies that a process adds to, separated as in `PATH`.
const VARIABLE: &str = "WORKBOOK_TALLY";

/// Something that is counted.
#[derive(Clone, Copy)]
pub enum Count {
    /// Processes that have started the emulator.
    Starts,
    /// Findings that fail a run.
    Errors,
    /// Findings that do not.
    Warnings,
    /// Operations that have been queued and have not run.
    Unrun,
    /// Calls of the CUDA runtime that failed because the emulator lacks something.
    Lacks,
    /// Records that a report did not take.
    LostRecords,
}

type Counts = [AtomicI64; Count::LostRecords as usize + 1];

/// One number for each [`Count`].
pub struct Tally(MmapRaw);

impl Tally {
    /// An empty tally in the file `path`, to which the emulator in `command` will add.
    pub fn attach(command: &mut Command, path: &Path) -> io::Result<Self> {
        // The zeros are written out, so that a full disk shows now and not at the first count.
        fs::write(path, [0; size_of::<Counts>()])?;
        let tally = Self::open(path)?;
        let all = env::join_paths(paths(VARIABLE).into_iter().chain([path.into()]));
        command.env(VARIABLE, all.map_err(io::Error::other)?);
        Ok(tally)
    }

    /// The tallies of the commands that this process is part of.
    pub fn inherited() -> Result<Vec<Self>, String> {
        let open = |path: &PathBuf| {
            Self::open(path).map_err(|why| format!("cannot open {}: {why}", path.display()))
        };
        paths(VARIABLE).iter().map(open).collect()
    }

    fn open(path: &Path) -> io::Result<Self> {
        let map = MmapRaw::map_raw(&File::options().read(true).write(true).open(path)?)?;
        if map.len() != size_of::<Counts>() {
            return Err(io::Error::other("it is not a tally"));
        }
        Ok(Self(map))
    }

    fn counts(&self) -> &Counts {
        // SAFETY: the map has this size and starts at a page, and any bytes are valid counts.
        unsafe { &*self.0.as_ptr().cast() }
    }

    /// Raises a count, or lowers it.
    pub fn add(&self, count: Count, change: i64) {
        self.counts()[count as usize].fetch_add(change, Relaxed);
    }

    /// A count as it stands.
    pub fn get(&self, count: Count) -> i64 {
        self.counts()[count as usize].load(Relaxed)
    }
}
