//! Every call of the operating system that this crate makes, beyond what `std` has on all of them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

pub use emulator::platform::{become_command, symlink};
use memmap2::Mmap;

/// A path of this program that has only letters and digits, and that holds while it runs.
pub fn plain_path_of_this_program() -> Option<String> {
    cfg!(target_os = "linux").then(|| format!("/proc/{}/exe", process::id()))
}

/// Writes a script beside `program` that hands it to `runner`, for `caller` to start.
#[cfg(unix)]
pub fn write_script(runner: &str, program: &Path, caller: &mut Command) -> io::Result<PathBuf> {
    use std::os::unix::fs::PermissionsExt;

    use emulator::platform::LOADER_PATH;

    // macOS takes the loader's variables from its own programs, and the shell is one of them.
    caller.env("WORKBOOK_LOADER_PATH", std::env::var_os(LOADER_PATH).unwrap_or_default());
    let restore = format!(r#"export {LOADER_PATH}="$WORKBOOK_LOADER_PATH""#);
    let script = program.with_extension("alone");
    fs::write(&script, format!("#!/bin/sh\n{restore}\nexec {runner} -- \"${{0%.alone}}\"\n"))?;
    fs::set_permissions(&script, fs::Permissions::from_mode(0o700))?;
    Ok(script)
}

/// Writes a script beside `program` that hands it to `runner`, for `caller` to start.
#[cfg(windows)]
pub fn write_script(runner: &str, program: &Path, _caller: &mut Command) -> io::Result<PathBuf> {
    let script = program.with_extension("bat");
    // That is the script's own path, without its extension.
    fs::write(&script, format!("@{runner} -- \"%~dpn0.exe\"\r\n"))?;
    Ok(script)
}

/// Whether a program's file has `text` in it.
pub fn program_contains(program: &Path, text: &str) -> bool {
    // SAFETY: nothing rewrites a program that is about to run.
    let bytes = File::open(program).and_then(|file| unsafe { Mmap::map(&file) });
    bytes.is_ok_and(|bytes| contains(&bytes, text))
}

/// This is quick even in an unoptimised build.
#[cfg(unix)]
fn contains(bytes: &[u8], text: &str) -> bool {
    let (haystack, needle) = (bytes.as_ptr().cast(), text.as_ptr().cast());
    // SAFETY: both ranges are readable.
    !unsafe { libc::memmem(haystack, bytes.len(), needle, text.len()) }.is_null()
}

#[cfg(windows)]
fn contains(bytes: &[u8], text: &str) -> bool {
    String::from_utf8_lossy(bytes).contains(text)
}
