//! Fatbins, as nvcc makes them. `tests/fatbins/make.sh` says what each holds.

use std::ffi::{CString, c_void};
use std::ptr::null_mut;

use cudarc::driver::sys::*;

use crate::rig::*;

pub fn path(name: &str) -> CString {
    CString::new(format!("{}/fatbins/{name}.fatbin", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn fatbin(name: &str) -> Vec<u8> {
    std::fs::read(path(name).to_str().unwrap()).unwrap()
}

/// The target that the module's kernel was compiled for.
fn target(module: CUmodule) -> i32 {
    let out = buffer(0);
    launch(get!(cuModuleGetFunction(module, c"target".as_ptr())), DEFAULT, &[out]);
    download(out)[N - 1]
}

/// What nvcc puts into a program: a magic number, a version, a fatbin, and more of them to link.
#[repr(C)]
pub struct Wrapper(pub u32, pub u32, pub *const u8, pub *const c_void);

impl Wrapper {
    pub fn load(&self) -> CUmodule {
        get!(cuLibraryGetModule(load_library((&raw const *self).cast())))
    }
}

#[test]
fn a_fatbin_loads_however_it_is_packed_and_given() {
    anywhere(0, || {
        open(0);
        for name in ["plain", "lz4", "zstd"] {
            let bytes = fatbin(name);
            let wrapper = Wrapper(0x4662_43B1, 1, bytes.as_ptr(), null_mut());
            let image = bytes.as_ptr().cast();
            assert_eq!(target(get!(cuModuleLoadData(image))), 750, "{name}");
            assert_eq!(target(get!(cuModuleLoadFatBinary(image))), 750, "{name}");
            assert_eq!(target(wrapper.load()), 750, "{name}");
            expect!(INVALID_IMAGE, cuModuleLoadData(&mut null_mut(), (&raw const wrapper).cast()));
            assert_eq!(target(get!(cuModuleLoad(path(name).as_ptr()))), 750, "{name}");
        }
    });
}

#[test]
fn the_newest_ptx_that_the_device_runs_is_chosen() {
    anywhere(0, || {
        open(0);
        assert_eq!(target(get!(cuModuleLoad(path("several").as_ptr()))), 860);
        assert_eq!(target(get!(cuModuleLoad(path("specific").as_ptr()))), 901);
    });
}

#[test]
fn a_fatbin_with_nothing_for_the_device_is_refused() {
    anywhere(0, || {
        open(0);
        for name in ["too_new", "machine_code"] {
            expect!(NO_BINARY_FOR_GPU, cuModuleLoad(&mut null_mut(), path(name).as_ptr()));
        }
    });
}

#[test]
fn the_refusal_of_a_fatbin_says_why() {
    let said = emulated(&[], || {
        open(0);
        let load = |bytes: &[u8]| {
            // SAFETY: the emulator reads no further than the program's memory goes.
            unsafe { cuModuleLoadData(&mut null_mut(), bytes.as_ptr().cast()) }
        };
        expect!(NO_BINARY_FOR_GPU, load(&fatbin("too_new")));
        expect!(NO_BINARY_FOR_GPU, load(&fatbin("machine_code")));
        // The fatbin's length, the entry's, that of the entry's header, and that of its PTX.
        for (at, byte) in [(14, 0x7F), (15, 0xFF), (26, 1), (20, 0), (72, 1), (79, 0x7F)] {
            for mut bytes in ["lz4", "zstd"].map(fatbin) {
                bytes[at] = byte;
                expect!(INVALID_IMAGE, load(&bytes));
            }
        }
    });
    for cause in [
        "the fatbin's PTX needs sm_100, and the emulator is sm_90; compile it with `nvcc -arch=",
        "the fatbin holds no PTX, and the emulator cannot run machine code",
        "the fatbin is damaged: it is shorter than its headers say",
        "the fatbin is damaged: an entry has no header",
        "the fatbin is damaged: its PTX does not decompress",
    ] {
        assert!(said.stderr.contains(cause), "{}", said.stderr);
    }
}

#[test]
fn no_damage_to_a_file_makes_the_driver_panic() {
    let said = emulated(&[], || {
        open(0);
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = CString::new(file.path().to_str().unwrap()).unwrap();
        let load = |bytes: &[u8]| {
            std::fs::write(&file, bytes).unwrap();
            // SAFETY: both pointers are valid.
            unsafe { cuModuleLoad(&mut null_mut(), path.as_ptr()) }
        };
        for sound in ["lz4", "zstd"].map(fatbin) {
            for at in 0..sound.len() {
                expect!(INVALID_IMAGE, load(&sound[..at]));
                let mut flipped = sound.clone();
                flipped[at] ^= 0x55;
                assert_ne!(load(&flipped), CUresult::CUDA_ERROR_UNKNOWN, "byte {at}");
            }
        }
    });
    assert!(!said.stderr.contains("panicked"), "{}", said.stderr);
}
