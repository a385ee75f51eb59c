//! Small host programs, wrong and right, with the one finding that each draws or with none.

use std::ffi::c_void;
use std::sync::mpsc::{Sender, channel};

use cudarc::driver::sys::*;

use crate::rig::*;

/// What every program starts with. The streams are non-blocking.
#[derive(Clone, Copy)]
struct Stage {
    one: CUstream,
    two: CUstream,
    data: u64,
    spare: u64,
    pinned: u64,
    managed: u64,
    pooled: u64,
    module: CUmodule,
}

impl Stage {
    fn new() -> Self {
        open(0);
        let ([one, two], pooled) = (streams(NON_BLOCKING), get!(cuMemAllocAsync(BYTES, DEFAULT)));
        let (pinned, managed) = (get!(cuMemAllocHost_v2(BYTES)), get!(cuMemAllocManaged(BYTES, 1)));
        let [data, spare] = [0; 2].map(buffer);
        Self { one, two, data, spare, pinned: pinned as u64, managed, pooled, module: module() }
    }

    fn fill(self, stream: CUstream, target: u64) {
        launch(get!(cuModuleGetFunction(self.module, c"fill".as_ptr())), stream, &[target, 1]);
    }

    /// Reads the module's constant `factor`.
    fn scale(self, stream: CUstream) {
        launch(get!(cuModuleGetFunction(self.module, c"scale".as_ptr())), stream, &[self.data]);
    }

    fn factor(self) -> u64 {
        get!(cuModuleGetGlobal_v2(&mut 0, self.module, c"factor".as_ptr()))
    }
}

fn copy(to: u64, from: u64, stream: CUstream) {
    ok!(cuMemcpyAsync(to, from, BYTES, stream));
}

/// Runs one thread of each of two kernels, in two streams. In their PTX, `p` points to a word.
fn side_by_side(s: Stage, bodies: [&str; 2]) {
    for (stream, body) in [s.one, s.two].into_iter().zip(bodies) {
        let kernel = kernel_from(&format!(
            "(.param .u64 word) {{ .reg .u64 p; .reg .u32 x; .reg .pred q; ld.param.u64 p, [word];\n{body}\nret; }}"
        ));
        ok!(launch_shaped(kernel, ([1; 3], [1; 3], 0), stream, &[s.data]));
    }
}

const SIGNAL: &str = "st.volatile.global.u32 [p], 1;";
const WATCH: &str = "AGAIN: ld.volatile.global.u32 x, [p]; setp.eq.u32 q, x, 9; @q bra AGAIN;";
const PEEK: &str = "ld.global.u32 x, [p]; setp.ge.u32 q, x, 5; @q bra DONE;
    atom.global.max.u32 x, [p], 5; DONE:";

fn call_host(stream: CUstream) {
    extern "C" fn nothing(_: *mut c_void) {}
    ok!(cuLaunchHostFunc(stream, Some(nothing), std::ptr::null_mut()));
}

/// Makes a test of each program, which must draw findings with just these headings.
macro_rules! programs {
    ($($name:ident: $headings:expr, |$stage:ident| $body:block)*) => {$(
        #[test]
        fn $name() {
            let said = emulated(&[], || {
                let $stage = Stage::new();
                $body
            });
            let is_heading = |line: &&str| line.starts_with("error[") || line.starts_with("warning[");
            let found: Vec<_> = said.stderr.lines().filter(is_heading).collect();
            let expected: &[&str] = &$headings;
            let agree = found.iter().zip(expected).all(|(line, start)| line.starts_with(start));
            assert!(agree && found.len() == expected.len(), "{}", said.stderr);
        }
    )*};
}

/// More operations or buffers than the emulator keeps in any list of a fixed length.
const MANY: usize = 5000;
const RACE: &str = "error[race]: race between streams";
const FREED: &str = "error[memory]: write of freed memory";

programs! {
    an_upload_and_a_blocking_download_share_pinned_memory: [RACE], |s| {
        copy(s.data, s.pinned, s.one);
        ok!(cuMemcpy(s.pinned, s.spare, BYTES));
    }
    a_blocking_upload_reads_what_a_download_has_yet_to_write: [RACE], |s| {
        copy(s.pinned, s.data, s.one);
        ok!(cuMemcpyHtoD_v2(s.spare, s.pinned as _, BYTES));
    }
    a_blocking_memset_meets_a_kernel_in_managed_memory: [RACE], |s| {
        s.fill(s.one, s.managed);
        ok!(cuMemsetD8_v2(s.managed, 0, 1));
    }
    a_pageable_copy_reads_managed_memory_under_a_kernel: [RACE], |s| {
        s.fill(s.one, s.managed);
        download(s.managed);
    }
    a_blocking_memset_on_the_device_does_not_wait: [RACE], |s| {
        ok!(cuMemsetD8_v2(s.data, 0, 1));
        s.fill(s.one, s.data);
    }
    a_constant_changes_under_a_kernel: [RACE], |s| {
        s.scale(s.one);
        ok!(cuMemcpyHtoDAsync_v2(s.factor(), [3].as_ptr().cast(), 4, s.two));
    }
    an_event_is_recorded_too_early: [RACE], |s| {
        chain(s.one, s.two);
        s.fill(s.one, s.data);
        s.fill(s.two, s.data);
    }
    the_wrong_stream_waits: [RACE], |s| {
        s.fill(s.one, s.data);
        chain(s.two, s.one);
        s.fill(s.two, s.data);
    }
    an_idle_stream_is_waited_for: [RACE], |s| {
        s.fill(DEFAULT, s.data);
        ok!(cuStreamSynchronize(streams::<1>(BLOCKING)[0]));
        s.fill(s.two, s.data);
    }
    an_allocation_in_the_default_stream_orders_nothing: [RACE], |s| {
        let [first, second] = streams(BLOCKING);
        s.fill(first, s.data);
        ok!(cuMemAllocAsync(&mut 0, 4, DEFAULT));
        s.fill(second, s.data);
    }
    destroying_a_stream_does_not_wait: [RACE], |s| {
        s.fill(s.one, s.data);
        ok!(cuStreamDestroy_v2(s.one));
        s.fill(streams::<1>(NON_BLOCKING)[0], s.data);
    }
    a_host_function_that_has_not_started_orders_nothing: [RACE], |s| {
        let closed = gate(s.one);
        s.fill(s.one, s.data);
        call_host(s.one);
        s.fill(s.two, s.data);
        drop(closed);
        ok!(cuCtxSynchronize());
    }
    thousands_of_operations_lie_between_two_that_race: [RACE], |s| {
        s.fill(s.one, s.data);
        (0..MANY).for_each(|_| ok!(cuMemsetD8Async(s.spare, 0, 1, s.two)));
        s.fill(s.two, s.data);
    }
    the_host_waits_for_each_of_those_operations: [RACE], |s| {
        s.fill(s.one, s.data);
        ok!(cuMemGetInfo_v2(&mut 0, &mut 0));
        for _ in 0..MANY {
            ok!(cuMemsetD8Async(s.spare, 0, 1, s.two));
            ok!(cuStreamSynchronize(s.two));
        }
        s.fill(s.two, s.data);
    }
    a_later_read_does_not_hide_a_write: [RACE], |s| {
        s.fill(s.one, s.data);
        (0..MANY).for_each(|_| copy(s.spare, s.data, s.one));
        copy(s.pinned, s.data, s.two);
    }
    one_of_thousands_of_readers_is_not_waited_for: [RACE], |s| {
        let targets = get!(cuMemAlloc_v2(MANY * BYTES));
        for (index, reader) in streams::<MANY>(NON_BLOCKING).into_iter().enumerate() {
            copy(targets + (index * BYTES) as u64, s.data, reader);
            if index != 7 {
                chain(reader, s.one);
            }
        }
        s.fill(s.one, s.data);
    }
    thousands_of_allocations_follow_one_that_races: ["error[race]: race with an alloc"], |s| {
        s.fill(s.one, s.data);
        let buffers = [(); MANY].map(|()| get!(cuMemAllocAsync(BYTES, s.one)));
        s.fill(s.two, buffers[0]);
    }
    a_lock_does_not_hide_the_write_that_prepares_it: [RACE], |s| {
        let count = get!(cuModuleGetFunction(s.module, c"count_under_lock".as_ptr()));
        ok!(cuMemsetD32Async(s.data + 4, 0, 1, s.one));
        [s.one, s.two].into_iter().for_each(|stream| launch(count, stream, &[s.data, 0]));
    }
    pinned_memory_was_freed_long_ago: ["error[memory]: write"], |s| {
        ok!(cuMemFreeHost(s.pinned as _));
        (0..MANY).for_each(|_| ok!(cuMemFreeHost(get!(cuMemAllocHost_v2(BYTES)))));
        _ = [(); MANY].map(|()| get!(cuMemAllocHost_v2(BYTES)));
        s.fill(s.one, s.pinned);
    }
    volatile_does_not_excuse_two_writes: [RACE], |s| {
        side_by_side(s, [SIGNAL; 2]);
    }
    a_volatile_write_meets_an_atomic: [RACE], |s| {
        side_by_side(s, [SIGNAL, "red.global.add.u32 [p], 1;"]);
    }
    atomics_for_one_block_meet_in_two_kernels: [RACE], |s| {
        side_by_side(s, ["red.cta.global.add.u32 [p], 1;"; 2]);
    }
    a_peek_before_an_atomic_is_a_warning: ["warning[race]: a plain read races"], |s| {
        side_by_side(s, [PEEK, "red.global.max.u32 [p], 7;"]);
    }
    a_peek_meets_a_plain_write: [RACE], |s| {
        side_by_side(s, [PEEK, "st.global.u32 [p], 7;"]);
    }
    a_graph_meets_a_stream: [RACE], |s| {
        ok!(cuGraphLaunch(capture(s.one, 0, || s.fill(s.one, s.data)), s.one));
        copy(s.spare, s.data, s.two);
    }
    a_buffer_is_used_before_its_stream_allocates_it: ["error[race]: race with an alloc"], |s| {
        s.fill(s.one, s.data);
        s.fill(s.two, get!(cuMemAllocAsync(BYTES, s.one)));
        ok!(cuStreamSynchronize(s.two));
    }
    the_host_frees_pool_memory_in_use: ["error[race]: race with a free by the host"], |s| {
        s.fill(s.one, s.pooled);
        ok!(cuMemFree_v2(s.pooled));
    }
    a_kernel_follows_a_free: [FREED], |s| {
        ok!(cuMemFreeAsync(s.pooled, s.one));
        s.fill(s.one, s.pooled);
    }
    a_kernel_overtakes_a_free: [FREED], |s| {
        ok!(cuMemFreeAsync(s.pooled, s.one));
        s.fill(s.two, s.pooled);
        expect!(ILLEGAL_ADDRESS, cuStreamSynchronize(s.two));
    }
    a_kernel_uses_freed_pinned_memory: [FREED], |s| {
        ok!(cuMemFreeHost(s.pinned as _));
        s.fill(s.one, s.pinned);
    }
    a_graph_outlives_its_argument: [FREED], |s| {
        let graph = capture(s.one, 0, || s.fill(s.one, s.data));
        ok!(cuMemFree_v2(s.data));
        ok!(cuGraphLaunch(graph, s.one));
    }
    a_graph_uses_what_it_has_freed: [FREED], |s| {
        let graph = capture(s.one, 0, || {
            let scratch = get!(cuMemAllocAsync(BYTES, s.one));
            ok!(cuMemFreeAsync(scratch, s.one));
            s.fill(s.one, scratch);
        });
        ok!(cuGraphLaunch(graph, s.one));
    }
    a_copy_overlaps_itself: ["error[memory]: the source and the destination of a copy"], |s| {
        ok!(cuMemcpyDtoD_v2(s.data, s.data + 4, 8));
    }
    a_copy_goes_to_unmapped_memory: ["error[memory]: the destination of a copy is not"], |s| {
        expect!(INVALID_VALUE, cuMemcpyDtoH_v2(0x8000 as _, s.data, BYTES));
    }
    a_copy_overruns_a_variable: ["error[memory]: the destination of a copy is out of"], |s| {
        expect!(INVALID_VALUE, cuMemcpyDtoD_v2(s.factor(), s.data, 8));
    }

    freeing_ordinary_memory_waits_for_its_users: [], |s| {
        copy(s.pinned, s.data, s.one);
        ok!(cuMemFreeHost(s.pinned as _));
        s.fill(s.two, s.managed);
        ok!(cuMemFree_v2(s.managed));
        s.fill(s.one, s.data);
        ok!(cuMemFree_v2(s.data));
    }
    a_volatile_flag_is_set_and_watched: [], |s| {
        side_by_side(s, [SIGNAL, WATCH]);
    }
    a_volatile_read_meets_a_plain_one: [], |s| {
        side_by_side(s, [WATCH, "ld.global.u32 x, [p]; st.global.u32 [p + 4], x;"]);
    }
    unregistering_waits_too: [], |s| {
        let mut host = vec![0; N];
        ok!(cuMemHostRegister_v2(host.as_mut_ptr().cast(), BYTES, 0));
        s.fill(s.one, host.as_mut_ptr() as u64);
        ok!(cuMemHostUnregister(host.as_mut_ptr().cast()));
        assert_eq!(host, [1; N]);
    }
    pool_memory_passes_between_streams_by_events: [], |s| {
        s.fill(s.one, s.data);
        let scratch = get!(cuMemAllocAsync(BYTES, s.one));
        chain(s.one, s.two);
        s.fill(s.two, scratch);
        chain(s.two, s.one);
        ok!(cuMemFreeAsync(scratch, s.one));
    }
    an_idle_stream_allocates_at_once: [], |s| {
        s.fill(s.two, get!(cuMemAllocAsync(BYTES, s.one)));
    }
    the_host_frees_pool_memory_after_a_wait: [], |s| {
        s.fill(s.one, s.pooled);
        s.fill(s.two, s.data);
        ok!(cuStreamSynchronize(s.one));
        ok!(cuMemFree_v2(s.pooled));
    }
    a_host_function_tells_the_host: [], |s| {
        s.fill(s.one, s.data);
        let (sender, receiver) = channel::<()>();
        unsafe extern "C" fn hang_up(sender: *mut c_void) {
            // SAFETY: the box was made for this one call.
            drop(unsafe { Box::from_raw(sender.cast::<Sender<()>>()) });
        }
        ok!(cuLaunchHostFunc(s.one, Some(hang_up), Box::into_raw(Box::new(sender)).cast()));
        _ = receiver.recv_timeout(PATIENCE);
        s.fill(s.two, s.data);
    }
    a_pageable_download_waits_for_its_stream: [], |s| {
        s.fill(s.one, s.data);
        ok!(cuMemcpyDtoHAsync_v2([0; N].as_mut_ptr().cast(), s.data, BYTES, s.one));
        s.fill(s.two, s.data);
    }
    a_blocking_upload_comes_before_any_stream: [], |s| {
        ok!(cuMemcpyHtoD_v2(s.factor(), [3].as_ptr().cast(), 4));
        s.scale(s.one);
    }
    the_per_thread_stream_takes_turns_with_the_default_one: [], |s| {
        [2 as _, DEFAULT, 2 as _].into_iter().for_each(|stream| s.fill(stream, s.data));
    }
    launches_of_one_graph_take_turns: [], |s| {
        let graph = capture(s.one, 0, || {
            call_host(s.one);
            s.fill(s.one, s.data);
        });
        [s.one, s.two].into_iter().for_each(|stream| ok!(cuGraphLaunch(graph, stream)));
        ok!(cuCtxSynchronize());
    }
    columns_of_one_array_are_copied_side_by_side: [], |s| {
        ok!(cuMemcpy2DAsync_v2(&plane((s.data, 16), (s.data + 4, 16), [4, 8]), s.one));
        ok!(cuMemcpy2DAsync_v2(&plane((s.data + 8, 16), (s.data + 4, 16), [4, 8]), s.two));
    }
}
