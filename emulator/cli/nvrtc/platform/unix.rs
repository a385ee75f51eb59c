//! The calls of the loader, on Linux and macOS.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr;

const RTLD_LAZY: c_int = 1;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *const c_void;
    fn dlsym(library: *const c_void, name: *const c_char) -> *const c_void;
    /// The first of the four pointers is the path of the library that holds `address`.
    fn dladdr(address: *const c_void, info: &mut [*const c_char; 4]) -> c_int;
    fn dlerror() -> *const c_char;
}

/// The handle of a copy of NVRTC, which is never unloaded.
pub struct Library(usize);

impl Library {
    pub fn open(path: &Path) -> Result<Self, String> {
        let path = CString::new(path.as_os_str().as_bytes()).map_err(|why| why.to_string())?;
        // SAFETY: loading NVRTC runs only its own initialisers. A failure leaves a message.
        unsafe {
            match dlopen(path.as_ptr(), RTLD_LAZY) as usize {
                0 => Err(CStr::from_ptr(dlerror()).to_string_lossy().into_owned()),
                handle => Ok(Self(handle)),
            }
        }
    }

    pub fn function(&self, name: &str) -> Option<*const c_void> {
        // SAFETY: the library is loaded.
        let address = unsafe { dlsym(self.0 as _, CString::new(name).ok()?.as_ptr()) };
        (!address.is_null()).then_some(address)
    }

    /// Where the loader found it.
    pub fn path(&self) -> PathBuf {
        let mut info = [ptr::null(); 4];
        // SAFETY: if the call succeeds, it has given a path that lasts as long as the library.
        unsafe {
            match dladdr(self.function("nvrtcVersion").unwrap_or_default(), &mut info) {
                0 => PathBuf::new(),
                _ => OsStr::from_bytes(CStr::from_ptr(info[0]).to_bytes()).into(),
            }
        }
    }
}
