//! Every call of the operating system that this crate makes.

mod files;
mod journal;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

use std::process::ExitStatus;

pub(crate) use files::keep_private;
pub use files::replace_file;
pub use journal::Journal;
pub use system::*;

/// The status with which to pass on how a process ended. Death by a signal counts as a failure,
/// and so does a code that is too wide, as those of crashes on Windows are.
pub fn exit_code(status: ExitStatus) -> u8 {
    status.code().and_then(|code| code.try_into().ok()).unwrap_or(1)
}
