//! What the xtask shares with the tests: where the workspace is, and how to build its lessons.

pub mod exercises;
pub mod lessons;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use common::internal::{end_with_parent, replace_file};

/// The workspace's root.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the xtask is inside the workspace")
}

/// Runs a command that must succeed.
pub fn execute(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status =
        end_with_parent(command).status().with_context(|| format!("cannot run `{name}`"))?;
    ensure!(status.success(), "`{name}` failed ({status})");
    Ok(())
}

/// Writes a file in one step, and makes the folders above it.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let written = fs::create_dir_all(folder).and_then(|()| replace_file(path, content.as_ref()));
    written.with_context(|| format!("cannot write {}", path.display()))
}
