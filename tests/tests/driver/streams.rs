//! Streams, events and host functions.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use cudarc::driver::CudaContext;
use cudarc::driver::sys::*;
use emulator::settings::REPORT;
use serde_json::{Value, json};

use crate::rig::*;

#[test]
fn the_default_stream_takes_turns_with_blocking_streams_only() {
    anywhere(0, || {
        open(0);
        let ([first, second], [free]) = (streams(BLOCKING), streams(NON_BLOCKING));
        let (data, apart, event) = (buffer(0), buffer(0), get!(cuEventCreate(0)));
        let closed = gate(first);
        ok!(cuMemsetD32Async(apart, 4, N, second));
        ok!(cuStreamSynchronize(second));
        expect!(NOT_READY, cuStreamQuery(DEFAULT));

        ok!(cuMemsetD32Async(data, 1, N, DEFAULT));
        ok!(cuMemsetD32Async(data, 2, N, second));
        ok!(cuEventRecord(event, second));
        ok!(cuMemsetD32Async(apart, 5, N, free));
        ok!(cuStreamSynchronize(free));
        expect!(NOT_READY, cuStreamQuery(second));
        expect!(NOT_READY, cuEventQuery(event));
        expect!(NOT_READY, cuEventElapsedTime(&mut 0.0, event, event));
        drop(closed);
        assert_eq!([data, apart].map(download), [[2; N], [5; N]]);
    });
}

#[test]
fn a_callback_runs_unasked_after_the_work_before_it() {
    unsafe extern "C" fn report(_: CUstream, status: CUresult, job: *mut c_void) {
        // SAFETY: the test made the box for this one call.
        let (sender, data) = *unsafe { Box::from_raw(job.cast::<(Sender<_>, u64)>()) };
        sender.send((status, peek(data))).unwrap();
    }
    anywhere(0, || {
        open(0);
        let ([stream], pinned) = (streams(NON_BLOCKING), get!(cuMemAllocHost_v2(BYTES)));
        let (sender, receiver) = channel::<(CUresult, [i32; N])>();
        ok!(cuMemcpyDtoHAsync_v2(pinned, buffer(6), BYTES, stream));
        let job = Box::into_raw(Box::new((sender, pinned as u64)));
        ok!(cuStreamAddCallback(stream, Some(report), job.cast(), 0));
        assert_eq!(receiver.recv_timeout(PATIENCE), Ok((CUresult::CUDA_SUCCESS, [6; N])));
    });
}

#[test]
fn streams_and_events_check_their_arguments() {
    anywhere(0, || {
        open(0);
        expect!(INVALID_VALUE, cuStreamCreate(&mut null_mut(), 2));
        expect!(INVALID_VALUE, cuEventCreate(&mut null_mut(), 4));
        expect!(INVALID_HANDLE, cuStreamDestroy_v2(DEFAULT));
        expect!(INVALID_HANDLE, cuEventRecord(null_mut(), DEFAULT));
        expect!(INVALID_VALUE, cuLaunchHostFunc(DEFAULT, None, null_mut()));
        let mut priority = 0;
        ok!(cuStreamGetPriority(get!(cuStreamCreateWithPriority(0, -99)), &mut priority));
        assert_eq!(priority, -5);

        let [timed, untimed, unused] = [0, 2, 0].map(|flags| get!(cuEventCreate(flags)));
        ok!(cuEventRecord(timed, DEFAULT));
        ok!(cuEventRecord(untimed, DEFAULT));
        ok!(cuEventQuery(unused));
        ok!(cuStreamWaitEvent(DEFAULT, unused, 0));
        ok!(cuCtxSynchronize());
        expect!(INVALID_HANDLE, cuEventElapsedTime(&mut 0.0, timed, untimed));
        expect!(INVALID_HANDLE, cuEventElapsedTime(&mut 0.0, timed, unused));
        ok!(cuCtxCreate_v2(&mut null_mut(), 0, 0));
        expect!(INVALID_HANDLE, cuEventRecord(timed, DEFAULT));
        ok!(cuStreamWaitEvent(DEFAULT, timed, 0));
    });
}

#[test]
fn a_host_that_looks_too_early_sees_old_values() {
    emulated(&[], || {
        open(0);
        let ([stream, other], fill) = (streams(NON_BLOCKING), kernel(c"fill"));
        let managed = get!(cuMemAllocManaged(BYTES, 1));
        launch(fill, stream, &[managed, 8]);
        ok!(cuStreamSynchronize(other));
        assert_eq!(peek(managed), [0; N]);
        ok!(cuStreamQuery(stream));
        assert_eq!(peek(managed), [8; N]);
    });
}

#[test]
fn event_times_follow_the_waits() {
    emulated(&[], || {
        const LONG: usize = 64 << 20;
        open(0);
        let [one, other] = streams(NON_BLOCKING);
        let [start, end, late] = [0; 3].map(|flags| get!(cuEventCreate(flags)));
        let data = get!(cuMemAlloc_v2(LONG));
        ok!(cuEventRecord(start, other));
        ok!(cuMemsetD8Async(data, 1, LONG, one));
        ok!(cuEventRecord(end, one));
        ok!(cuStreamWaitEvent(other, end, 0));
        ok!(cuMemsetD8Async(data, 2, LONG, other));
        ok!(cuEventRecord(late, other));
        ok!(cuCtxSynchronize());
        assert!(get!(cuEventElapsedTime(start, end)) > 0.0);
        assert!(get!(cuEventElapsedTime(late, end)) < 0.0);
    });
}

#[test]
fn many_threads_share_a_context() {
    anywhere(0, || {
        let context = CudaContext::new(0).unwrap();
        thread::scope(|scope| {
            for worker in 0..8 {
                let context = &context;
                scope.spawn(move || {
                    let own = context.new_stream().unwrap();
                    let stream = if worker % 2 == 0 { own } else { context.per_thread_stream() };
                    let mut data = stream.clone_htod(&[worker; N]).unwrap();
                    for _ in 0..400 {
                        data = stream.clone_dtod(&data).unwrap();
                    }
                    assert_eq!(stream.clone_dtoh(&data).unwrap(), [worker; N]);
                });
            }
        });
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn the_report_says_what_each_operation_waits_for() {
    let said = emulated(&[(REPORT, "/dev/stderr")], || {
        open(0);
        let ([one, other], left, right) = (streams(NON_BLOCKING), buffer(1), buffer(2));
        ok!(cuMemsetD32Async(left, 3, N, one));
        ok!(cuMemsetD32Async(right, 4, N, other));
        chain(other, one);
        launch(kernel(c"add"), one, &[left, right]);
    });
    let records = said.stderr.lines().map(|line| line.parse::<Value>().unwrap());
    let operations = records.filter(|record| record["type"] == "operation");
    let brief = operations.map(|it| json!([it["id"], it["stream"], it["name"], it["after"]]));
    let expected = json!([
        [1, 0, "memset", []],
        [2, 0, "memset", [1]],
        [3, 1, "memset", [2]],
        [4, 2, "memset", [2]],
        [5, 1, "add", [3, 4]],
    ]);
    assert_eq!(brief.collect::<Value>(), expected);
}
