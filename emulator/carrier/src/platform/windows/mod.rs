//! The calls of Windows.

mod files;
mod forwarder;
mod processes;

use std::path::Path;
use std::{fs, io};

pub use files::*;
pub use processes::*;

/// The variable with the folders in which the loader looks, after the program's and the system's.
pub const LOADER_PATH: &str = "PATH";

/// Makes the loader take `name` for the library `target`, which may be named from the same folder.
/// The target has to be on the loader's path.
pub(crate) fn link_library(name: &Path, target: &Path) -> io::Result<()> {
    let library = fs::read(name.with_file_name("").join(target))?;
    let stem = target.file_stem().unwrap_or_default().to_string_lossy();
    super::keep_private(name, &forwarder::to(&stem, &library).map_err(io::Error::other)?)
}
