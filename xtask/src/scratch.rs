//! Temporary folders under `target`.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use common::platform::{Temporary, folder_lock};
use tempfile::TempDir;

/// A folder in `target/stages`. It is not in `/tmp`, which may forbid running programs.
pub struct Scratch {
    folder: Temporary,
    /// A shared lock on `stages`, which says that something in there is in use.
    _in_use: File,
}

impl Scratch {
    /// Makes one under `target`.
    pub fn new(target: &Path) -> Result<Self> {
        let stages = target.join("stages");
        Self::make(&stages).with_context(|| format!("cannot write to {}", stages.display()))
    }

    fn make(stages: &Path) -> io::Result<Self> {
        fs::create_dir_all(stages)?;
        let alone = folder_lock(stages)?;
        if alone.try_lock().is_ok() {
            // Whatever is here has lost its sweeper too, as in a power cut.
            for left in fs::read_dir(stages)? {
                _ = fs::remove_dir_all(left?.path());
            }
        }
        // Windows cannot turn that lock into a shared one.
        drop(alone);
        let lock = folder_lock(stages)?;
        lock.lock_shared()?;
        Ok(Self { folder: Temporary::at(TempDir::new_in(stages)?.keep())?, _in_use: lock })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl AsRef<Path> for Scratch {
    fn as_ref(&self) -> &Path {
        self.folder.path()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_lasts_exactly_as_long_as_it_is_in_use() {
        let target = tempfile::tempdir().unwrap();
        let abandoned = target.path().join("stages/abandoned");
        fs::create_dir_all(&abandoned).unwrap();

        let [first, second] = [(); 2].map(|()| Scratch::new(target.path()).unwrap());
        assert!(!abandoned.exists());
        let path = second.path().to_owned();
        drop(second);
        assert!(first.path().exists() && !path.exists());
    }
}
