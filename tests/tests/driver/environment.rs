//! The environment variables of NVIDIA's driver.

use std::ffi::CStr;

use cudarc::driver::sys::*;
use emulator::settings::{DEVICES, VISIBLE_DEVICES};

use crate::rig::*;

const BLOCKING_LAUNCHES: &[(&str, &str)] = &[("CUDA_LAUNCH_BLOCKING", "1")];

#[test]
fn a_launch_that_blocks_has_run_and_gives_its_own_fault() {
    anywhere_with(BLOCKING_LAUNCHES, 1, || {
        open(0);
        let ([stream], fill) = (streams(NON_BLOCKING), kernel(c"fill"));
        let pinned = get!(cuMemAllocHost_v2(BYTES)) as u64;
        launch(fill, stream, &[pinned, 1]);
        assert_eq!(peek(pinned), [1; N]);
        ok!(cuGraphLaunch(capture(stream, 0, || launch(fill, stream, &[pinned, 2])), stream));
        assert_eq!(peek(pinned), [2; N]);
        expect!(ILLEGAL_ADDRESS, launch_shaped(fill, ([1; 3], [1; 3], 0), stream, &[0, 1]));
    });
}

#[test]
fn launches_that_block_hide_no_race() {
    anywhere_with(BLOCKING_LAUNCHES, 1, || {
        open(0);
        let (fill, data) = (kernel(c"fill"), buffer(0));
        streams::<2>(NON_BLOCKING).into_iter().for_each(|stream| launch(fill, stream, &[data, 1]));
    });
}

#[test]
fn a_list_chooses_the_devices_and_their_order() {
    for (list, expected) in [
        ("2,0", "[03, 01]"),
        ("1,7,2", "[02]"),
        (" 1x,", "[02]"),
        ("GPU-656d756c-6174-6564-2064-657669636502", "[03]"),
        ("GPU-656d", "CUDA_ERROR_NO_DEVICE"),
        ("", "CUDA_ERROR_NO_DEVICE"),
        ("-1,0", "CUDA_ERROR_NO_DEVICE"),
        ("0,0", "CUDA_ERROR_INVALID_DEVICE"),
    ] {
        let said = emulated(&[(DEVICES, "3"), (VISIBLE_DEVICES, list)], || {
            // SAFETY: the call takes no pointers.
            if let Err(error) = unsafe { cuInit(0) }.result() {
                expect!(NOT_INITIALIZED, cuDeviceGetCount(&mut 0));
                return println!("{:?}", error.0);
            }
            let bus = |device| {
                let mut id = [0_u8; 16];
                ok!(cuDeviceGetPCIBusId(id.as_mut_ptr().cast(), 16, device));
                assert_eq!(get!(cuDeviceGetByPCIBusId(id.as_ptr().cast())), device);
                CStr::from_bytes_until_nul(&id).unwrap().to_string_lossy()[5..7].to_owned()
            };
            println!("[{}]", Vec::from_iter((0..get!(cuDeviceGetCount())).map(bus)).join(", "));
        });
        assert!(said.stdout.contains(expected), "{list}: {}", said.stdout);
        assert_eq!(said.stderr.contains(VISIBLE_DEVICES), expected.starts_with("CUDA_ERROR"));
    }
}
