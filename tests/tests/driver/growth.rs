//! The emulator's memory grows with what a program holds, and running out of it is a status.

use cudarc::driver::sys::*;

use crate::rig::*;

const MIB: usize = 1 << 20;

/// A line of `/proc/self/status`, in bytes.
fn own(quantity: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(quantity)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() << 10
}

/// By how much `work` raises the most memory that this process has had.
fn cost_of(work: impl FnOnce()) -> usize {
    let before = own("VmHWM");
    work();
    ok!(cuCtxSynchronize());
    own("VmHWM") - before
}

/// Lets this process map only so many more bytes, as `ulimit -v` does.
pub fn allow_addresses(more: usize) {
    let bytes = (own("VmSize") + more) as u64;
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    // SAFETY: the call only reads the limit.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
}

#[test]
fn each_of_many_streams_takes_a_few_kilobytes() {
    const STREAMS: usize = 10_000;
    let said = emulated(&[], || {
        open(0);
        let ([main], data) = (streams(NON_BLOCKING), get!(cuMemAlloc_v2(STREAMS)));
        let cost = cost_of(|| {
            let sides = streams::<STREAMS>(NON_BLOCKING);
            for _ in 0..2 {
                for (&side, byte) in sides.iter().zip(data..) {
                    chain(main, side);
                    ok!(cuMemsetD8Async(byte, 0, 1, side));
                }
                sides.iter().for_each(|&side| chain(side, main));
            }
        });
        assert!(cost < STREAMS * (16 << 10), "{cost}");
    });
    assert_eq!(said.stderr, "");
}

#[test]
fn work_that_the_host_never_waits_for_is_not_kept() {
    let said = emulated(&[], || {
        open(0);
        let (pair, data) = (streams::<2>(NON_BLOCKING), [0; 2].map(buffer));
        let cost = cost_of(|| {
            for (&stream, &data) in pair.iter().zip(&data).cycle().take(100_000) {
                let scratch = get!(cuMemAllocAsync(BYTES, stream));
                ok!(cuMemcpyDtoDAsync_v2(scratch, data, BYTES, stream));
                ok!(cuMemFreeAsync(scratch, stream));
            }
        });
        assert!(cost < 8 * MIB, "{cost}");
    });
    assert_eq!(said.stderr, "");
}

#[test]
fn freed_buffers_give_their_addresses_back() {
    emulated(&[], || {
        open(0);
        allow_addresses(1024 * MIB);
        for _ in 0..50 {
            ok!(cuMemFree_v2(get!(cuMemAlloc_v2(256 * MIB))));
            ok!(cuMemFree_v2(get!(cuMemAllocManaged(256 * MIB, 1))));
            ok!(cuMemFreeHost(get!(cuMemAllocHost_v2(256 * MIB))));
            ok!(cuMemFreeAsync(get!(cuMemAllocAsync(256 * MIB, DEFAULT)), DEFAULT));
        }
    });
}

#[test]
fn a_full_host_refuses_buffers_of_any_size_and_kernels_still_run() {
    emulated(&[], || {
        open(0);
        let (fill, data) = (kernel(c"fill"), buffer(0));
        allow_addresses(1024 * MIB);
        for size in [960 * MIB, 64 * MIB, MIB, 8 << 10, 1] {
            // SAFETY: the call stores one address.
            while unsafe { cuMemAlloc_v2(&mut 0, size) } == CUresult::CUDA_SUCCESS {}
            expect!(OUT_OF_MEMORY, cuMemAlloc_v2(&mut 0, size));
        }
        launch(fill, DEFAULT, &[data, 1]);
        assert_eq!(download(data), [1; N]);
    });
}
