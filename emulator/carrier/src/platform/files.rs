//! New files, of which nobody ever finds half.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, process};

use super::uninterrupted;

const FOLDER_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// Makes an empty file among the system's temporary ones, which the caller has to remove.
pub(super) fn create_temporary_file() -> io::Result<PathBuf> {
    let folder = env::temp_dir();
    let create = |path: PathBuf| super::create_private_file(&path).map(|_| path);
    std::path::absolute(folder.join(draft_name())).and_then(create).map_err(|why| {
        let cure = format!("set {FOLDER_VARIABLE} to a folder that you can write to");
        io::Error::other(format!("cannot write to {}: {why}; {cure}", folder.display()))
    })
}

/// Gives `path` the content `bytes` in one step. A failure or a Ctrl-C leaves no draft behind.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |draft| File::create_new(draft)?.write_all(bytes))
}

/// Sees to it that `path` holds `bytes`, and that no other user can write to it.
pub(crate) fn keep_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let is_kept = || super::is_private_file(path) && fs::read(path).is_ok_and(|it| it == bytes);
    if is_kept() {
        return Ok(());
    }
    let replaced = replace_with(path, |draft| super::create_private_file(draft)?.write_all(bytes));
    // Windows does not replace a library that another process has just written and loaded.
    replaced.or_else(|why| if is_kept() { Ok(()) } else { Err(why) })
}

/// Lets `make` create a draft beside `path`, which then takes its place.
pub(super) fn replace_with(
    path: &Path,
    make: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let draft = path.with_file_name(draft_name());
    uninterrupted(|| {
        let replaced = make(&draft).and_then(|()| fs::rename(&draft, path));
        replaced.inspect_err(|_| _ = fs::remove_file(&draft))
    })
}

/// Processes on several hosts may share a folder, so a process's id is not enough.
fn draft_name() -> String {
    // Some clocks tick so slowly that two threads read the same time.
    static MADE: AtomicUsize = AtomicUsize::new(0);
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    format!(".draft-{}-{now}-{}", process::id(), MADE.fetch_add(1, Relaxed))
}
