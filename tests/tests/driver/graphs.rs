//! Stream capture and graphs.

use std::ptr::null_mut;

use cudarc::driver::sys::CUstreamCaptureMode::*;
use cudarc::driver::sys::*;

use crate::rig::*;

#[test]
fn a_graph_that_forks_and_joins_runs_once_for_each_launch() {
    anywhere(0, || {
        open(0);
        let ([main, side], add) = (streams(NON_BLOCKING), kernel(c"add"));
        let [ones, left, right] = [1, 0, 10].map(buffer);
        let graph = capture(main, 0, || {
            chain(main, side);
            launch(add, main, &[left, ones]);
            launch(add, side, &[right, ones]);
            chain(side, main);
            launch(add, main, &[left, right]);
        });
        assert_eq!(download(left), [0; N]);
        ok!(cuGraphLaunch(graph, main));
        ok!(cuGraphLaunch(graph, side));
        ok!(cuGraphExecDestroy(graph));
        ok!(cuStreamSynchronize(side));
        assert_eq!(download(left), [25; N]);
    });
}

#[test]
fn a_captured_copy_reads_the_host_at_each_launch() {
    anywhere(0, || {
        open(0);
        let ([stream], data, mut host) = (streams(BLOCKING), buffer(0), vec![1; N]);
        let source = host.as_ptr().cast();
        let graph = capture(stream, 0, || ok!(cuMemcpyHtoDAsync_v2(data, source, BYTES, stream)));
        host.fill(2);
        ok!(cuGraphLaunch(graph, stream));
        assert_eq!(download(data), [2; N]);
    });
}

#[test]
fn a_graph_owns_the_buffers_that_it_allocates() {
    anywhere(0, || {
        open(0);
        let ([stream], total, mut kept) = (streams(BLOCKING), buffer(0), 0);
        let add = kernel(c"add");
        let tidy = capture(stream, 0, || {
            let scratch = get!(cuMemAllocAsync(BYTES, stream));
            ok!(cuMemsetD32Async(scratch, 3, N, stream));
            launch(add, stream, &[total, scratch]);
            ok!(cuMemFreeAsync(scratch, stream));
        });
        (0..2).for_each(|_| ok!(cuGraphLaunch(tidy, stream)));
        assert_eq!(download(total), [6; N]);

        for frees_on_launch in [false, true] {
            let keeping = capture(stream, frees_on_launch.into(), || {
                kept = get!(cuMemAllocAsync(BYTES, stream));
                ok!(cuMemsetD32Async(kept, 4, N, stream));
            });
            ok!(cuGraphLaunch(keeping, stream));
            if !frees_on_launch {
                expect!(INVALID_VALUE, cuGraphLaunch(keeping, stream));
                ok!(cuMemFreeAsync(kept, stream));
            }
            ok!(cuGraphLaunch(keeping, stream));
            assert_eq!(download(kept), [4; N]);
        }
    });
}

#[test]
fn one_graph_can_free_what_another_allocates() {
    anywhere(0, || {
        open(0);
        let ([stream], mut graph) = (streams(BLOCKING), null_mut());
        begin(stream);
        let mut status = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
        expect!(STREAM_CAPTURE_IMPLICIT, cuStreamIsCapturing(DEFAULT, &mut status));
        let data = get!(cuMemAllocAsync(BYTES, stream));
        ok!(cuStreamEndCapture(stream, &mut graph));
        let allocating = get!(cuGraphInstantiateWithFlags(graph, 0));
        expect!(NOT_SUPPORTED, cuGraphInstantiateWithFlags(&mut null_mut(), graph, 0));
        let freeing = capture(stream, 0, || ok!(cuMemFreeAsync(data, stream)));
        for _ in 0..2 {
            expect!(INVALID_VALUE, cuGraphLaunch(freeing, stream));
            ok!(cuGraphLaunch(allocating, stream));
            ok!(cuMemsetD32Async(data, 1, N, stream));
            ok!(cuGraphLaunch(freeing, stream));
        }
        ok!(cuStreamSynchronize(stream));
    });
}

#[test]
fn what_a_graph_cannot_repeat_spoils_its_capture() {
    anywhere(0, || {
        open(0);
        let ([stream], data) = (streams(BLOCKING), buffer(0));
        let [before, within] = [0; 2].map(|flags| get!(cuEventCreate(flags)));
        let (pooled, managed) = (get!(cuMemAllocAsync(4, stream)), get!(cuMemAllocManaged(4, 1)));
        let (count, mut host) = (kernel(c"count"), vec![0; N]);
        let graph = capture(stream, 0, || launch(count, stream, &[data]));
        ok!(cuEventRecord(before, stream));
        macro_rules! spoils {
            ($status:ident, $call:expr) => {
                begin(stream);
                ok!(cuEventRecord(within, stream));
                expect!($status, $call);
                expect!(STREAM_CAPTURE_INVALIDATED, cuMemsetD8Async(data, 0, 1, stream));
                expect!(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(stream, &mut null_mut()));
            };
        }
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuStreamSynchronize(stream));
        let [other] = streams(NON_BLOCKING);
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuStreamSynchronize(other));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuStreamQuery(stream));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuCtxSynchronize());
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuMemAlloc_v2(&mut 0, 4));
        spoils!(STREAM_CAPTURE_IMPLICIT, cuMemsetD8_v2(data, 0, 1));
        spoils!(STREAM_CAPTURE_ISOLATION, cuStreamWaitEvent(stream, before, 0));
        spoils!(CAPTURED_EVENT, cuEventQuery(within));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuMemFree_v2(data));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuEventSynchronize(before));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuEventQuery(before));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuMemAllocAsync(&mut 0, 4, other));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuMemFreeAsync(pooled, other));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuMemHostRegister_v2(host.as_mut_ptr().cast(), 4, 0));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuMemPrefetchAsync(managed, 4, 0, stream));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuGraphUpload(graph, stream));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuStreamGetFlags(stream, &mut 0));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuStreamGetId(stream, &mut 0));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuModuleUnload(module()));
        spoils!(STREAM_CAPTURE_UNSUPPORTED, cuCtxSetLimit(CUlimit::CU_LIMIT_STACK_SIZE, 2048));
        spoils!(INVALID_VALUE, launch_shaped(count, ([0; 3], [1; 3], 0), stream, &[data]));
        expect!(INVALID_VALUE, cuEventQuery(within));
        expect!(INVALID_VALUE, cuStreamWaitEvent(stream, within, 0));
    });
}

#[test]
fn a_capture_begins_once_and_ends_joined() {
    anywhere(0, || {
        open(0);
        let ([main, side], data) = (streams(NON_BLOCKING), buffer(0));
        let (graph, mode) = (&mut null_mut(), CU_STREAM_CAPTURE_MODE_GLOBAL);
        expect!(STREAM_CAPTURE_UNSUPPORTED, cuStreamBeginCapture_v2(DEFAULT, mode));
        expect!(ILLEGAL_STATE, cuStreamEndCapture(main, graph));
        expect!(INVALID_VALUE, cuGraphLaunch(null_mut(), main));
        begin(main);
        expect!(ILLEGAL_STATE, cuStreamBeginCapture_v2(main, mode));
        expect!(INVALID_VALUE, cuMemFreeAsync(data, main));
        chain(main, side);
        ok!(cuMemsetD8Async(data, 0, 1, side));
        expect!(STREAM_CAPTURE_UNJOINED, cuStreamEndCapture(main, graph));
        begin(main);
        chain(main, side);
        expect!(STREAM_CAPTURE_UNMATCHED, cuStreamEndCapture(side, graph));
        expect!(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(main, graph));
    });
}

#[test]
fn a_graph_for_device_launch_has_work_that_needs_no_host() {
    anywhere(0, || {
        open(0);
        let ([stream], data, count, host) =
            (streams(BLOCKING), buffer(0), kernel(c"count"), [0; N]);
        let instantiate = |submit: &dyn Fn()| {
            let mut graph = null_mut();
            begin(stream);
            submit();
            ok!(cuStreamEndCapture(stream, &mut graph));
            let flag = CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH;
            // SAFETY: the call stores one handle.
            unsafe { cuGraphInstantiateWithFlags(&mut null_mut(), graph, flag.0.into()) }
        };
        ok!(instantiate(&|| launch(count, stream, &[data])));
        ok!(instantiate(&|| ok!(cuMemsetD8Async(data, 0, 4, stream))));
        expect!(INVALID_VALUE, instantiate(&|| {}));
        expect!(INVALID_VALUE, instantiate(&|| ok!(cuMemAllocAsync(&mut 0, 4, stream))));
        expect!(INVALID_VALUE, instantiate(&|| drop(gate(stream))));
        let upload = || ok!(cuMemcpyHtoDAsync_v2(data, host.as_ptr().cast(), BYTES, stream));
        expect!(INVALID_VALUE, instantiate(&upload));
    });
}

#[test]
fn no_thread_waits_for_a_context_that_captures() {
    anywhere(0, || {
        let (context, [stream]) = (open(0) as usize, streams(NON_BLOCKING));
        for mode in [CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, CU_STREAM_CAPTURE_MODE_RELAXED] {
            ok!(cuStreamBeginCapture_v2(stream, mode));
            // SAFETY: the context is live.
            let wait = move || unsafe { [cuCtxSetCurrent(context as _), cuCtxSynchronize()] };
            expect!(STREAM_CAPTURE_UNSUPPORTED, std::thread::spawn(wait).join().unwrap()[1]);
            expect!(STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(stream, &mut null_mut()));
        }
    });
}
