//! The calls that only Linux has, each for something that POSIX cannot do.

use std::ffi::{CStr, OsStr, c_char};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::NotLoaded;

/// The bytes that the host can still give a process, within the limit of its container or job.
pub fn free_memory() -> Option<usize> {
    free_memory_according_to(|path| fs::read_to_string(path).ok())
}

fn free_memory_according_to(read: impl Fn(&Path) -> Option<String>) -> Option<usize> {
    let field = |file: &str, key: &str| {
        let text = read(file.as_ref())?;
        text.lines().find_map(|line| line.strip_prefix(key)).map(|value| value.trim().to_owned())
    };
    let kib: usize = field("/proc/meminfo", "MemAvailable:")?.strip_suffix(" kB")?.parse().ok()?;
    let group = PathBuf::from(field("/proc/self/cgroup", "0::/").unwrap_or_default());
    let limits = group.ancestors().filter_map(|group| {
        read(&Path::new("/sys/fs/cgroup").join(group).join("memory.max"))?.trim().parse().ok()
    });
    limits.chain([kib << 10]).min()
}

impl NotLoaded {
    fn explain(file: &Path, error: anyhow::Error) -> Self {
        let said = error.root_cause().to_string();
        let is_empty = said.ends_with("file too short");
        if is_empty || said.starts_with(&format!("{}: cannot open", file.display())) {
            Self::Absent
        } else {
            Self::Refused(said)
        }
    }
}

/// Loads a library for good, and gives the path at which the loader found it.
///
/// # Safety
///
/// The library's initialisers run.
pub(crate) unsafe fn load(file: &Path) -> Result<PathBuf, NotLoaded> {
    /// The start of the loader's `struct link_map`.
    #[repr(C)]
    struct LinkMap {
        base: usize,
        name: *const c_char,
    }
    // SAFETY: the caller answers for the library. Its map and name last while it is loaded.
    let open = || unsafe {
        let handle = libloading::os::unix::Library::new(file.as_os_str())?.into_raw();
        let mut map: *const LinkMap = std::ptr::null();
        libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut map).cast());
        let name = CStr::from_ptr(map.as_ref().context("the loader has no map of it")?.name);
        Ok(std::path::absolute(OsStr::from_bytes(name.to_bytes()))?)
    };
    open().map_err(|error| NotLoaded::explain(file, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_memory_is_within_the_limit_of_each_enclosing_group() {
        let free = |job_limit: &'static str| {
            free_memory_according_to(|path| {
                let text = match path.to_str()? {
                    "/proc/meminfo" => "MemFree:   1 kB\nMemAvailable:   8 kB\n",
                    "/proc/self/cgroup" => "0::/job/step\n",
                    "/sys/fs/cgroup/job/step/memory.max" => "max\n",
                    "/sys/fs/cgroup/job/memory.max" => job_limit,
                    _ => return None,
                };
                Some(text.into())
            })
        };
        assert_eq!([free("max\n"), free("9000\n"), free("4096\n")], [8192, 8192, 4096].map(Some));
    }
}
