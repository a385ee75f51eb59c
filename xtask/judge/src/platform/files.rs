//! Which files a process may open. Landlock, a part of Linux, holds it and its children to that.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, path_beneath_rules,
};

use super::unix::{Resource, limit};

/// Bytes in a file that the process writes.
const LARGEST_FILE: u64 = 64 << 20;

/// That of Linux 5.19. Before it, rustc could not move a finished file out of its temporary folder.
const VERSION: ABI = ABI::V2;

/// The system's programs and libraries. The rest of `/usr` is left out, since a checkout may be there.
const SYSTEM: [&str; 8] = [
    "/bin",
    "/etc/ld.so.cache",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
];

/// Whether [`allow_only_files`] works on this machine.
pub fn has_landlock() -> bool {
    rules(&[], &[]).is_ok()
}

/// Lets the process of `command` read only the system's programs and what is in or under `reads`,
/// and change only what is in or under `writes`.
pub fn allow_only_files(
    command: &mut Command,
    reads: &[&Path],
    writes: &[&Path],
) -> io::Result<()> {
    limit(command, Resource::FileSize, LARGEST_FILE);
    let rules = rules(reads, writes).map_err(io::Error::other)?;
    // SAFETY: these are plain system calls, which are allowed between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            // Landlock has no say over a file that is open already.
            if libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) != 0 {
                return Err(io::Error::last_os_error());
            }
            rules.try_clone()?.restrict_self().map(drop).map_err(|_| io::Error::last_os_error())
        })
    };
    Ok(())
}

fn rules(reads: &[&Path], writes: &[&Path]) -> Result<RulesetCreated, RulesetError> {
    let (reading, everything) = (AccessFs::from_read(VERSION), AccessFs::from_all(VERSION));
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(everything)?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM, reading))?
        .add_rules(path_beneath_rules(reads, reading))?
        .add_rules(path_beneath_rules(writes, everything))?
        .add_rules(path_beneath_rules(["/dev/null"], everything))
}
