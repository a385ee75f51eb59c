//! The versions that the stand-ins report.

use std::ffi::{CStr, c_int, c_void};

use super::Result;
use super::arguments::{give, require};
use crate::abi::pointer::Out;

/// What a library says that it was built with: CUDA 13.0, like the driver.
pub const CUDART: usize = 13_000;

/// The major version in the name under which the program last loaded `library`, such as the 12 of
/// `libcublas.so.12`. If it gave none, that is `newest`.
pub fn major(library: &str, newest: c_int) -> c_int {
    unsafe extern "C" fn note(file: *mut libc::dl_phdr_info, _: usize, all: *mut c_void) -> c_int {
        // SAFETY: the loader gives each file's path, and passes on the vector below.
        let (path, all) =
            unsafe { (CStr::from_ptr((*file).dlpi_name), &mut *all.cast::<Vec<_>>()) };
        all.push(path.to_string_lossy().into_owned());
        0
    }
    let mut paths: Vec<String> = Vec::new();
    // SAFETY: `note` takes this vector.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut paths).cast()) };
    let stem = format!("/lib{library}.so.");
    paths.iter().rev().find_map(|path| path.rsplit_once(&stem)?.1.parse().ok()).unwrap_or(newest)
}

/// Gives the part of the version `major`.0.0 that a `libraryPropertyType` names.
pub fn give_part(major: c_int, property: c_int, value: Out<c_int>) -> Result {
    let rule = "MAJOR_VERSION (0), MINOR_VERSION (1) or PATCH_LEVEL (2)";
    require((0..=2).contains(&property), "type", property, rule)?;
    give("value", value, if property == 0 { major } else { 0 })
}
