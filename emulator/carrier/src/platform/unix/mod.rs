//! The calls of Linux and macOS.

mod files;
mod privacy;
mod processes;

use std::path::Path;
use std::{fs, io};

pub use std::os::unix::fs::symlink;

pub use files::*;
pub(crate) use privacy::*;
pub use processes::*;

/// The variable with the folders in which the loader looks first.
pub const LOADER_PATH: &str =
    if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

/// Makes the loader take `name` for the library `target`, which may be named from the same folder.
pub(crate) fn link_library(name: &Path, target: &Path) -> io::Result<()> {
    if fs::read_link(name).is_ok_and(|found| found == target) {
        return Ok(());
    }
    super::files::replace_with(name, |draft| symlink(target, draft))
}
