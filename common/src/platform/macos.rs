//! The calls that only macOS has.

use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::ptr;

use emulator::install;

use super::NotLoaded;

/// The bytes that the host can still give a process, as `memory_pressure` reckons them.
pub fn free_memory() -> Option<usize> {
    let percent: u32 = setting(c"kern.memorystatus_level")?;
    Some(setting::<usize>(c"hw.memsize")? / 100 * percent as usize)
}

/// An integer that `sysctl` shows.
fn setting<T: Default>(name: &CStr) -> Option<T> {
    let (mut value, mut size) = (T::default(), size_of::<T>());
    // SAFETY: the call writes at most `size` bytes, and any are valid in an integer.
    let status = unsafe {
        libc::sysctlbyname(name.as_ptr(), (&raw mut value).cast(), &mut size, ptr::null_mut(), 0)
    };
    (status == 0).then_some(value)
}

/// Loads a library for good, and gives its path. NVIDIA has none for macOS, so only one on the
/// loader's path counts.
///
/// # Safety
///
/// The library's initialisers run.
pub(crate) unsafe fn load(file: &Path) -> Result<PathBuf, NotLoaded> {
    let mut paths = install::loader_path().into_iter().map(|folder| folder.join(file));
    let path = paths.find(|path| path.exists()).ok_or(NotLoaded::Absent)?;
    // SAFETY: the caller answers for the library.
    let library = unsafe { libloading::Library::new(file.as_os_str()) };
    let refused = |why| NotLoaded::Refused(anyhow::Error::new(why).root_cause().to_string());
    std::mem::forget(library.map_err(refused)?);
    Ok(path)
}
