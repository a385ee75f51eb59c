//! The calls of the loader, on Windows.

use std::ffi::{CString, OsString, c_char, c_void};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{self, Path, PathBuf};
use std::{fs, io};

#[link(name = "kernel32")]
unsafe extern "system" {
    fn LoadLibraryW(path: *const u16) -> usize;
    fn GetProcAddress(library: usize, name: *const c_char) -> *const c_void;
    fn GetModuleFileNameW(library: usize, path: *mut u16, capacity: u32) -> u32;
}

/// The handle of a copy of NVRTC, which is never unloaded.
pub struct Library(usize);

impl Library {
    pub fn open(path: &Path) -> Result<Self, String> {
        let library = Self::load(path)?;
        // NVRTC asks for these by name when it compiles, and the loader would not look beside it.
        for file in fs::read_dir(library.path().with_file_name("")).into_iter().flatten().flatten()
        {
            if file.file_name().to_string_lossy().starts_with("nvrtc-builtins64") {
                Self::load(&file.path())?;
            }
        }
        Ok(library)
    }

    fn load(path: &Path) -> Result<Self, String> {
        // The loader wants backslashes.
        let full = path::absolute(path).ok().filter(|_| path.is_absolute());
        let wide =
            Vec::from_iter(full.as_deref().unwrap_or(path).as_os_str().encode_wide().chain([0]));
        // SAFETY: loading NVRTC runs only its own initialisers.
        match unsafe { LoadLibraryW(wide.as_ptr()) } {
            0 => Err(format!("{}: {}", path.display(), io::Error::last_os_error())),
            handle => Ok(Self(handle)),
        }
    }

    pub fn function(&self, name: &str) -> Option<*const c_void> {
        // SAFETY: the library is loaded.
        let address = unsafe { GetProcAddress(self.0, CString::new(name).ok()?.as_ptr()) };
        (!address.is_null()).then_some(address)
    }

    /// Where the loader found it.
    pub fn path(&self) -> PathBuf {
        let mut path = vec![0; 1 << 15];
        // SAFETY: the library is loaded, and the call writes no more than it is told.
        let len = unsafe { GetModuleFileNameW(self.0, path.as_mut_ptr(), path.len() as u32) };
        OsString::from_wide(&path[..len as usize]).into()
    }
}
