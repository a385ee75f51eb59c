//! The cache into which the emulator is unpacked.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tests::mock::Machine;
use tests::{folder, run};

use crate::commands::{Commands, command};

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

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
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
    let parent = folder();
    // Not even root can write to the first two.
    for cache in ["/proc/self".into(), "/dev/null".into(), parent.path().join("with:colon")] {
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
    let parent = folder();
    let cache = parent.path().join("cache");
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    for path in unpacked(&cache).ancestors().take(4) {
        set_mode(path, 0o777);
        run(&mut lesson(&cache))
            .assert(3, &format!("another user can write to {};", path.display()));
        set_mode(path, 0o700);
    }
    // In a folder like /tmp, others cannot replace what is ours. They can add to it, though.
    set_mode(&cache, 0o1777);
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    set_mode(&unpacked(&cache), 0o1777);
    run(&mut lesson(&cache)).assert(3, "another user can write");
}

#[test]
fn a_link_does_not_hide_who_can_write() {
    let (ours, open) = (folder(), folder());
    fs::create_dir(open.path().join("cache")).unwrap();
    symlink(open.path().join("cache"), ours.path().join("link")).unwrap();
    run(&mut lesson(ours.path().join("link"))).assert(0, "Program Passed");
    set_mode(open.path(), 0o777);
    run(&mut lesson(ours.path().join("link")))
        .assert(3, &format!("another user can write to {};", open.path().display()));
}

#[test]
fn a_library_that_others_can_write_to_is_replaced() {
    let cache = folder();
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    let library = unpacked(&cache).join("libworkbook_emulator.so");
    set_mode(&library, 0o666);
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    assert_eq!(fs::metadata(&library).unwrap().mode() & 0o777, 0o600);
}

#[test]
#[ignore = "only root can give a file away"]
fn what_another_user_owns_is_never_loaded() {
    const STRANGER: u32 = 54_321;
    let parent = folder();
    let cache = parent.path().join("cache");
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    let us = fs::metadata(&cache).unwrap().uid();
    for path in unpacked(&cache).ancestors().take(4) {
        chown(path, Some(STRANGER), None).unwrap();
        run(&mut lesson(&cache))
            .assert(3, &format!("another user can write to {};", path.display()));
        chown(path, Some(us), None).unwrap();
    }
    let library = unpacked(&cache).join("libworkbook_emulator.so");
    chown(&library, Some(STRANGER), None).unwrap();
    run(&mut lesson(&cache)).assert(0, "Program Passed");
    assert_eq!(fs::metadata(&library).unwrap().uid(), us);
}
