//! A libcuda that loads is not yet a GPU. Each of these mock drivers must lead to the emulator.

use std::fs;
use std::process::Command;

use tests::{binary, run};

/// Builds a libcuda from `functions`, and checks that a lesson turns it down for `reason`.
fn is_turned_down(functions: &[String], reason: &str) {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("cuda.rs");
    let exports =
        functions.iter().map(|function| format!("#[no_mangle] extern \"C\" {function}\n"));
    fs::write(&source, exports.collect::<String>()).unwrap();
    let mut rustc = Command::new("rustc");
    let built =
        run(rustc.args(["--crate-type=cdylib", "--out-dir"]).arg(folder.path()).arg(source));
    assert_eq!(built.status, Some(0), "{built}");

    let start = |device| {
        let mut lesson = binary("ch04-shfl");
        run(lesson.args(["shfl", "--device", device]).env("LD_LIBRARY_PATH", folder.path()))
    };
    start("auto").assert(0, &format!("Running on the emulator: {reason}"));
    start("gpu").assert(3, reason);
}

fn driver(init_status: i32, version: i32, devices: i32) -> [String; 3] {
    [
        format!("fn cuInit(_: u32) -> i32 {{ {init_status} }}"),
        format!("fn cuDriverGetVersion(out: &mut i32) -> i32 {{ *out = {version}; 0 }}"),
        format!("fn cuDeviceGetCount(out: &mut i32) -> i32 {{ *out = {devices}; 0 }}"),
    ]
}

#[test]
fn the_toolkits_stub() {
    is_turned_down(&driver(34, 12_040, 0), "libcuda is only the toolkit's stub");
}

#[test]
fn an_old_driver() {
    is_turned_down(&driver(0, 11_080, 1), "the NVIDIA driver is for CUDA 11.8, and 12.4 is needed");
}

#[test]
fn a_driver_with_no_device() {
    is_turned_down(&driver(100, 13_000, 0), "the NVIDIA driver sees no device");
    is_turned_down(&driver(0, 13_000, 0), "the NVIDIA driver sees no device");
}

#[test]
fn a_library_that_is_no_driver() {
    is_turned_down(&[], "the libcuda that was found has no cuDriverGetVersion");
}
