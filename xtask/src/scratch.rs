//! Temporary folders that go away however this process ends.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use common::platform::in_own_group;
use tempfile::TempDir;

/// Waits for the end of its input. A compiler that is being stopped may spoil the first try.
const SWEEP: &str = r#"read -r _; rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }"#;

/// A folder in `target/stages`. It is not in `/tmp`, which may forbid running programs.
///
/// A process that is killed runs no destructor, but the system closes its pipes. So the folder is
/// removed by a shell that waits at the other end of one.
pub struct Scratch {
    path: PathBuf,
    sweeper: Child,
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
        let lock = File::open(stages)?;
        if lock.try_lock().is_ok() {
            // Whatever is here has lost its sweeper too, as in a power cut.
            for left in fs::read_dir(stages)? {
                _ = fs::remove_dir_all(left?.path());
            }
        }
        lock.lock_shared()?;

        let folder = TempDir::new_in(stages)?;
        let sweeper = in_own_group(&mut Command::new("/bin/sh"))
            .args(["-c", SWEEP])
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { path: folder.keep(), sweeper, _in_use: lock })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // This closes the pipe first.
        _ = self.sweeper.wait();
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
