//! Streams, events and host functions.

use super::{calls, check_flags, lacking, require};
use crate::abi::pointer::Out;
use crate::runtime::{CaptureStatus, Error, Handle, Result, started};

const NON_BLOCKING: u32 = 1;
const DISABLE_TIMING: u32 = 2;
const INTERPROCESS: u32 = 4;
/// Asks that an event in a capture become a node of the graph.
const EXTERNAL: u32 = 1;

type HostFunction = Option<extern "C" fn(data: usize)>;
type Callback = Option<extern "C" fn(stream: Handle, status: i32, data: usize)>;

fn create(stream: Out<Handle>, flags: u32, priority: i32) -> Result<()> {
    check_flags(flags, NON_BLOCKING.into())?;
    stream.given()?.set(started()?.create_stream(flags != NON_BLOCKING, priority)?)
}

fn no_function() -> Error {
    Error::InvalidValue.because("the function is null; pass one to call")
}

fn check_event_flags(stream: Handle, flags: u32) -> Result<()> {
    check_flags(flags, EXTERNAL.into())?;
    if flags == EXTERNAL {
        let is_capturing = started()?.capture_status(stream)?.0 != CaptureStatus::None;
        let why = "the flag EXTERNAL is for a capturing stream; leave it out";
        Error::IllegalState.require(is_capturing, why)?;
        return lacking("an event as a node of a graph");
    }
    Ok(())
}

calls! {
    fn cuStreamCreate(stream: Out<Handle>, flags: u32) {
        create(stream, flags, 0)
    }

    fn cuStreamCreateWithPriority(stream: Out<Handle>, flags: u32, priority: i32) {
        create(stream, flags, priority)
    }

    fn cuStreamDestroy_v2 | cuStreamDestroy(stream: Handle) {
        started()?.destroy_stream(stream)
    }

    #[also(ptsz)]
    fn cuStreamGetCtx(stream: Handle, context: Out<Handle>) {
        context.set(started()?.stream_facts(stream)?.context)
    }

    #[also(ptsz)]
    fn cuStreamGetCtx_v2(stream: Handle, context: Out<Handle>, green_context: Out<Handle>) {
        context.set_if_given(started()?.stream_facts(stream)?.context)?;
        green_context.set_if_given(0)
    }

    #[also(ptsz)]
    fn cuStreamGetDevice(stream: Handle, device: Out<i32>) {
        started()?.refuse_in_capture(stream)?;
        device.set(started()?.stream_facts(stream)?.device as i32)
    }

    #[also(ptsz)]
    fn cuStreamGetFlags(stream: Handle, flags: Out<u32>) {
        started()?.refuse_in_capture(stream)?;
        flags.set(if started()?.stream_facts(stream)?.is_blocking { 0 } else { NON_BLOCKING })
    }

    #[also(ptsz)]
    fn cuStreamGetId(stream: Handle, id: Out<u64>) {
        started()?.refuse_in_capture(stream)?;
        id.set(started()?.stream_facts(stream)?.id as u64)
    }

    #[also(ptsz)]
    fn cuStreamGetPriority(stream: Handle, priority: Out<i32>) {
        priority.set(started()?.stream_facts(stream)?.priority)
    }

    #[also(ptsz)]
    fn cuStreamQuery(stream: Handle) {
        started()?.query_stream(stream)
    }

    #[also(ptsz)]
    fn cuStreamSynchronize(stream: Handle) {
        started()?.synchronize_stream(stream)
    }

    #[also(ptsz)]
    fn cuStreamWaitEvent(stream: Handle, event: Handle, flags: u32) {
        check_event_flags(stream, flags)?;
        started()?.wait_for_event(stream, event)
    }

    #[also(ptsz)]
    fn cuLaunchHostFunc(stream: Handle, function: HostFunction, data: usize) {
        let function = function.ok_or_else(no_function)?;
        let call = move |status: Result<()>| if status.is_ok() { function(data) };
        started()?.queue_host_function(stream, Box::new(call))
    }

    #[also(ptsz)]
    fn cuStreamAddCallback(stream: Handle, callback: Callback, data: usize, flags: u32) {
        check_flags(flags, 0)?;
        let (runtime, callback) = (started()?, callback.ok_or_else(no_function)?);
        runtime.refuse_in_capture(stream)?;
        let call =
            move |status: Result<()>| callback(stream, status.err().map_or(0, i32::from), data);
        runtime.queue_host_function(stream, Box::new(call))
    }

    fn cuEventCreate(event: Out<Handle>, flags: u32) {
        check_flags(flags, 7)?;
        let is_timed = flags & DISABLE_TIMING == 0;
        let why = "an event for other processes cannot be timed; add `CU_EVENT_DISABLE_TIMING`";
        require(!is_timed || flags & INTERPROCESS == 0, why)?;
        event.given()?.set(started()?.create_event(is_timed)?)
    }

    fn cuEventDestroy_v2 | cuEventDestroy(event: Handle) {
        started()?.destroy_event(event)
    }

    #[also(ptsz)]
    fn cuEventRecord(event: Handle, stream: Handle) {
        started()?.record_event(event, stream)
    }

    #[also(ptsz)]
    fn cuEventRecordWithFlags(event: Handle, stream: Handle, flags: u32) {
        check_event_flags(stream, flags)?;
        started()?.record_event(event, stream)
    }

    fn cuEventQuery(event: Handle) {
        started()?.query_event(event)
    }

    fn cuEventSynchronize(event: Handle) {
        started()?.synchronize_event(event)
    }

    fn cuEventElapsedTime_v2 | cuEventElapsedTime(
        milliseconds: Out<f32>, start: Handle, end: Handle,
    ) {
        milliseconds.set(started()?.elapsed(start, end)?)
    }
}
