//! Every call of the operating system that the judge makes.

#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod files;
#[cfg(not(target_os = "linux"))]
mod no_confinement;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(unix)]
mod unix;

#[cfg(not(target_os = "linux"))]
pub use no_confinement::*;
#[cfg(windows)]
pub use system::{Watched, met_its_limit, restrain};
#[cfg(unix)]
pub use unix::{Watched, met_its_limit, restrain};
#[cfg(target_os = "linux")]
pub use {calls::*, files::*};

/// How much a process may use.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Of processor time.
    pub seconds: u64,
    /// Of memory.
    pub bytes: u64,
}

/// What a process is doing.
pub enum State {
    Busy,
    Waiting,
    /// It has passed a limit that the system does not enforce.
    #[cfg_attr(target_os = "linux", expect(dead_code))]
    OverLimit,
}
