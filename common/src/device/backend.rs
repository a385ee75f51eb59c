//! The two things that a program can run on, and how a process is put on the emulator.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use emulator::install;
use emulator::settings::{self, Settings};

/// What a program runs on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    /// NVIDIA's driver.
    Gpu,
    /// Ours.
    Emulator,
}

impl Backend {
    /// The variable that holds the default for `--device`.
    pub const VARIABLE: &str = "WORKBOOK_DEVICE";

    /// The one that a value of `--device` insists on, if any. An empty variable counts as unset.
    pub fn wanted(text: &str) -> Result<Option<Self>, &'static str> {
        match text.trim() {
            "" | "auto" => Ok(None),
            name => Self::named(name)
                .map(Some)
                .ok_or("--device and WORKBOOK_DEVICE take auto, gpu or emulator"),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Emulator => "emulator",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Gpu, Self::Emulator].into_iter().find(|backend| backend.name() == name)
    }
}

/// Makes `command` run on the emulator, and report to `reports` as well as to the user's files.
pub fn emulate(command: &mut Command, reports: &[&Path]) -> io::Result<()> {
    let inherited = Settings::from_env().map_err(io::Error::other)?.reports;
    let reports = inherited.into_iter().chain(reports.iter().map(PathBuf::from));
    command.env(settings::REPORT, join(reports)?);
    // The roots only help findings to quote their lines, so one that cannot be listed is no error.
    if let Ok(roots) = join(source_roots()) {
        command.env(settings::SOURCES, roots);
    }
    // Unless this process is on the emulator already, the variable is about the machine's GPUs.
    if !install::is_attached() {
        command.env_remove(settings::VISIBLE_DEVICES);
    }
    install::attach(command)
}

/// The folders that the file names in PTX may be relative to.
pub fn source_roots() -> Vec<PathBuf> {
    let repository = Path::new(kernels::FOLDER).parent().map(PathBuf::from);
    let bundle = env::current_exe().ok().and_then(|exe| exe.parent().map(PathBuf::from));
    let others = Settings::from_env().unwrap_or_default().sources;
    bundle.into_iter().chain(repository).chain(others).collect()
}

fn join(paths: impl IntoIterator<Item = PathBuf>) -> io::Result<OsString> {
    env::join_paths(paths).map_err(io::Error::other)
}
