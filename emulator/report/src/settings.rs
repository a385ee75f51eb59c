//! The emulator's options. They travel in environment variables, because the emulator is loaded
//! into a program that knows nothing about it.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::trace::{self, Choice};

/// Which checks run: `all`, `none`, or a list such as `memory,race`.
pub const CHECK: &str = "WORKBOOK_CHECK";
/// How many devices the emulator shows.
pub const DEVICES: &str = "WORKBOOK_DEVICES";
/// Which of those a program sees, as with NVIDIA's driver.
pub const VISIBLE_DEVICES: &str = "CUDA_VISIBLE_DEVICES";
/// A fault to inject: `drop-stores` or `alloc:N`.
pub const INJECT: &str = "WORKBOOK_INJECT";
/// The files that records are appended to, separated as in `PATH`.
pub const REPORT: &str = "WORKBOOK_REPORT";
/// Folders in which findings look for the sources that they quote, separated as in `PATH`.
pub const SOURCES: &str = "WORKBOOK_SOURCES";
/// Seconds of processor time that a kernel may run for without finishing a block.
pub const TIME_LIMIT: &str = "WORKBOOK_TIME_LIMIT";
/// Whether launches are counted and reported: `on` or `off`.
pub const COUNTERS: &str = "WORKBOOK_COUNTERS";

/// The most devices that the emulator can show.
pub const MAX_DEVICES: usize = 16;

/// A family of mistakes that the emulator can look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// Accesses that are out of bounds, misaligned or after a free, and bad copies.
    Memory,
    /// Reads of memory that nothing wrote.
    Init,
    /// Conflicting accesses that nothing orders.
    Race,
    /// Missed barriers, wrong masks, deadlocks and endless kernels.
    Sync,
}

impl Check {
    const ALL: [Self; 4] = [Self::Memory, Self::Init, Self::Race, Self::Sync];

    /// The name that options and reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Init => "init",
            Self::Race => "race",
            Self::Sync => "sync",
        }
    }
}

impl FromStr for Check {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|check| check.name() == name).ok_or_else(|| {
            format!("there is no check `{name}`; give all, none, or some of memory,init,race,sync")
        })
    }
}

/// A set of checks. The default holds them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checks(u8);

impl Checks {
    /// Every check.
    pub const ALL: Self = Self((1 << Check::ALL.len()) - 1);
    /// No check.
    pub const NONE: Self = Self(0);

    /// Whether `check` is in the set.
    pub fn has(self, check: Check) -> bool {
        self.0 >> check as u8 & 1 == 1
    }

    fn with(self, check: Check) -> Self {
        Self(self.0 | 1 << check as u8)
    }
}

impl Default for Checks {
    fn default() -> Self {
        Self::ALL
    }
}

impl FromStr for Checks {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        match list {
            "all" => Ok(Self::ALL),
            "none" => Ok(Self::NONE),
            _ => {
                list.split(',').try_fold(Self::NONE, |set, name| Ok(set.with(name.trim().parse()?)))
            }
        }
    }
}

impl Display for Checks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let chosen = Check::ALL.into_iter().filter(|&check| self.has(check));
        let names: Vec<_> = chosen.map(Check::name).collect();
        if names.is_empty() { f.write_str("none") } else { f.write_str(&names.join(",")) }
    }
}

/// A fault that the emulator causes on purpose, to show that a program notices it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Injection {
    /// Kernels and library calls write nothing to global memory.
    DropStores,
    /// The device allocation of this number, counted from 1, fails.
    FailAllocation(u64),
}

impl FromStr for Injection {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_prefix("alloc:").map(str::parse) {
            Some(Ok(number @ 1..)) => Ok(Self::FailAllocation(number)),
            None if text == "drop-stores" => Ok(Self::DropStores),
            _ => Err(format!("`{text}` is neither drop-stores nor alloc:N with N from 1 up")),
        }
    }
}

/// Every option, with the meaning of the variable of the same name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// See [`CHECK`].
    pub checks: Checks,
    /// See [`DEVICES`].
    pub devices: usize,
    /// See [`INJECT`].
    pub injection: Option<Injection>,
    /// See [`REPORT`].
    pub reports: Vec<PathBuf>,
    /// The folders of [`SOURCES`], then the working directory and those above it.
    pub sources: Vec<PathBuf>,
    /// See [`TIME_LIMIT`].
    pub time_limit: Duration,
    /// See [`COUNTERS`]. Unless that is set, counters are on whenever there is a report.
    pub counters: bool,
    /// See [`trace::VARIABLE`].
    pub trace: Option<Choice>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            checks: Checks::default(),
            devices: 1,
            injection: None,
            reports: Vec::new(),
            sources: Vec::new(),
            time_limit: Duration::from_secs(1800),
            counters: false,
            trace: None,
        }
    }
}

impl Settings {
    /// The text of a source file, if it is in one of the folders of [`Self::sources`].
    pub fn source(&self, file: &str) -> Option<String> {
        let path = self.sources.iter().map(|root| root.join(file)).find(|path| path.is_file())?;
        let bytes = std::fs::read(path).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())
    }

    /// Reads the environment. An error names the variable at fault.
    pub fn from_env() -> Result<Self, String> {
        let default = Self::default();
        let checks: Checks = variable(CHECK, str::parse)?.unwrap_or(default.checks);
        let (reports, here) = (paths(REPORT), std::env::current_dir().unwrap_or_default());
        Ok(Self {
            checks,
            devices: variable(DEVICES, device_count)?.unwrap_or(default.devices),
            injection: variable(INJECT, str::parse)?,
            sources: paths(SOURCES)
                .into_iter()
                .chain(here.ancestors().map(PathBuf::from))
                .collect(),
            time_limit: variable(TIME_LIMIT, seconds)?.unwrap_or(default.time_limit),
            counters: variable(COUNTERS, switch)?.unwrap_or(!reports.is_empty()),
            trace: variable(trace::VARIABLE, Choice::from_text)?,
            reports,
        })
    }
}

fn variable<T>(name: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty());
    let parsed = value.map(|value| parse(value.to_string_lossy().trim()));
    parsed.transpose().map_err(|why| format!("{name}: {why}"))
}

/// The paths in a variable, which are separated as in `PATH`.
pub(crate) fn paths(name: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(name).unwrap_or_default();
    std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}

fn device_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MAX_DEVICES).contains(count));
    count.ok_or_else(|| format!("`{text}` is not a number from 1 to {MAX_DEVICES}"))
}

fn seconds(text: &str) -> Result<Duration, String> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit
        .filter(|limit| !limit.is_zero())
        .ok_or_else(|| format!("`{text}` is not a positive number of seconds"))
}

fn switch(text: &str) -> Result<bool, String> {
    match text {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => Err(format!("`{text}` is neither on nor off")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_checks_survives_printing() {
        for list in ["none", "memory", "init,sync", "memory,init,race,sync"] {
            assert_eq!(list.parse::<Checks>().unwrap().to_string(), list);
        }
        assert_eq!("all".parse(), Ok(Checks::ALL));
    }

    #[test]
    fn bad_values_are_named() {
        assert!("memory,rase".parse::<Checks>().unwrap_err().contains("`rase`"));
        assert!("alloc:0".parse::<Injection>().unwrap_err().contains("`alloc:0`"));
        assert!(device_count("17").unwrap_err().contains("1 to 16"));
        assert!(seconds("-1").is_err() && seconds("0").is_err() && seconds("nan").is_err());
    }
}
