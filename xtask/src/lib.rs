//! What the xtask's commands share, also with the tests: the workspace, its lessons and exercises.

pub mod exercises;
pub mod lessons;
mod scratch;

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use common::platform::{end_with_parent, replace_file};
pub use judge::{bare_code, root};
pub use scratch::Scratch;

/// Runs a command that must succeed.
pub fn execute(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status =
        end_with_parent(command).status().with_context(|| format!("cannot run `{name}`"))?;
    ensure!(status.success(), "`{name}` failed ({status})");
    Ok(())
}

/// The names of what is in `folder`, in order.
pub fn file_names(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    let mut names =
        Vec::from_iter(entries.iter().map(|entry| entry.file_name().display().to_string()));
    names.sort();
    Ok(names)
}

/// Writes a file in one step, and makes the folders above it.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let written = fs::create_dir_all(folder).and_then(|()| replace_file(path, content.as_ref()));
    written.with_context(|| format!("cannot write {}", path.display()))
}
