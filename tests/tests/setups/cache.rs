//! The cache into which the emulator is unpacked.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tests::run;

use crate::mock::Machine;
use crate::{command, folder};

const CURE: &str = "set XDG_CACHE_HOME to a folder of your own";

fn lesson(cache: impl AsRef<Path>) -> Command {
    let mut lesson = command("ch04-shfl", "shfl --device emulator");
    lesson.env("XDG_CACHE_HOME", cache.as_ref());
    lesson
}

fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The emulator's folder in a cache that has been used.
fn unpacked(cache: impl AsRef<Path>) -> PathBuf {
    entries(cache.as_ref().join("cuda-workbook")).remove(0)
}

#[test]
fn no_home() {
    let cache = folder();
    run(lesson(&cache).env_remove("HOME")).assert(0, "Program Passed");
    run(lesson("").env("HOME", "relative")).assert(3, &format!("there is no HOME; {CURE}"));
    run(lesson("").env("HOME", cache.path())).assert(0, "Program Passed");
}

#[test]
fn a_cache_that_cannot_be_made() {
    // Not even root can write to the first two.
    for cache in ["/proc/self", "/dev/null", "/tmp/colon:in the name"] {
        run(&mut lesson(cache)).assert(3, CURE);
    }
    let machine = Machine::bare();
    for task in ["doctor", "emulate -- true"] {
        run(machine.command("xtask", task).env("XDG_CACHE_HOME", "/dev/null")).assert(3, CURE);
    }
}

#[test]
fn a_cache_that_is_complete_is_only_read() {
    let cache = folder();
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    let modified = || fs::metadata(unpacked(&cache)).unwrap().modified().unwrap();
    let before = modified();
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    assert_eq!(modified(), before);
}

#[test]
fn a_full_disk_leaves_no_draft() {
    let cache = folder();
    let mut cramped = lesson(&cache);
    // SAFETY: both are plain system calls. They make a write fail halfway through the library.
    unsafe {
        cramped.pre_exec(|| {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 9999, rlim_max: 9999 });
            Ok(())
        })
    };
    run(&mut cramped).assert(3, CURE);
    assert_eq!(entries(unpacked(&cache)), [] as [PathBuf; 0]);
    run(&mut lesson(&cache)).assert(0, "Program Passed");
}

#[test]
fn a_damaged_cache_mends_itself() {
    let cache = folder();
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    let (library, link) = ("libworkbook_emulator.so", "libcuda.so");
    let length = fs::read(unpacked(&cache).join(library)).unwrap().len();
    for (file, zeros) in [(library, 100), (library, length), (link, 0)] {
        let path = unpacked(&cache).join(file);
        fs::remove_file(&path).unwrap();
        fs::write(&path, vec![0; zeros]).unwrap();
        run(&mut lesson(&cache)).assert(0, "Program Passed");
        assert!(fs::read(&path).unwrap().starts_with(b"\x7fELF"));
    }
}

#[test]
fn many_first_runs_at_once() {
    let cache = folder();
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| run(&mut lesson(&cache)).assert(0, "Program Passed"));
        }
    });
    let is_library =
        |path: &PathBuf| path.file_name().unwrap().to_string_lossy().starts_with("lib");
    assert!(entries(unpacked(&cache)).iter().all(is_library));
}

#[test]
fn a_folder_that_others_can_write_to_is_never_loaded_from() {
    let cache = folder();
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    let set_mode = |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode));
    for path in unpacked(&cache).ancestors().take(3) {
        set_mode(path, 0o777).unwrap();
        run(&mut lesson(&cache))
            .assert(3, &format!("another user can write to {};", path.display()));
        set_mode(path, 0o700).unwrap();
    }
    // In a folder like /tmp, others cannot replace what is ours. They can add to it, though.
    set_mode(cache.path(), 0o1777).unwrap();
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    set_mode(&unpacked(&cache), 0o1777).unwrap();
    run(&mut lesson(&cache)).assert(3, "another user can write");
}
