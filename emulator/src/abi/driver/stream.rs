//! Streams, events and host functions.

use super::{check_flags, lacking};
use crate::abi::exports;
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
    check_flags(flags, NON_BLOCKING)?;
    stream.given()?.set(started()?.create_stream(flags != NON_BLOCKING, priority)?)
}

fn check_event_flags(stream: Handle, flags: u32) -> Result<()> {
    check_flags(flags, EXTERNAL)?;
    if flags == EXTERNAL {
        Error::IllegalState.unless(started()?.capture_status(stream)?.0 != CaptureStatus::None)?;
        return lacking("an event as a node of a graph");
    }
    Ok(())
}

exports! { failing with Error::Unknown;
    fn cuStreamCreate(stream: Out<Handle>, flags: u32) {
        create(stream, flags, 0)
    }

    fn cuStreamCreateWithPriority(stream: Out<Handle>, flags: u32, priority: i32) {
        create(stream, flags, priority)
    }

    fn cuStreamDestroy_v2 | cuStreamDestroy(stream: Handle) {
        started()?.destroy_stream(stream)
    }

    fn cuStreamGetCtx(stream: Handle, context: Out<Handle>) {
        context.set(started()?.stream_facts(stream)?.context)
    }

    fn cuStreamGetCtx_v2(stream: Handle, context: Out<Handle>, green_context: Out<Handle>) {
        context.set_if_given(started()?.stream_facts(stream)?.context)?;
        green_context.set_if_given(0)
    }

    fn cuStreamGetDevice(stream: Handle, device: Out<i32>) {
        device.set(started()?.stream_facts(stream)?.device as i32)
    }

    fn cuStreamGetFlags(stream: Handle, flags: Out<u32>) {
        flags.set(if started()?.stream_facts(stream)?.is_blocking { 0 } else { NON_BLOCKING })
    }

    fn cuStreamGetId(stream: Handle, id: Out<u64>) {
        id.set(started()?.stream_facts(stream)?.id as u64)
    }

    fn cuStreamGetPriority(stream: Handle, priority: Out<i32>) {
        priority.set(started()?.stream_facts(stream)?.priority)
    }

    fn cuStreamQuery(stream: Handle) {
        started()?.query_stream(stream)
    }

    fn cuStreamSynchronize(stream: Handle) {
        started()?.synchronize_stream(stream)
    }

    fn cuStreamWaitEvent(stream: Handle, event: Handle, flags: u32) {
        check_event_flags(stream, flags)?;
        started()?.wait_for_event(stream, event)
    }

    fn cuLaunchHostFunc(stream: Handle, function: HostFunction, data: usize) {
        let function = function.ok_or(Error::InvalidValue)?;
        let call = move |status: Result<()>| if status.is_ok() { function(data) };
        started()?.queue_host_function(stream, Box::new(call))
    }

    fn cuStreamAddCallback(stream: Handle, callback: Callback, data: usize, flags: u32) {
        check_flags(flags, 0)?;
        let (runtime, callback) = (started()?, callback.ok_or(Error::InvalidValue)?);
        runtime.refuse_in_capture(stream)?;
        let call =
            move |status: Result<()>| callback(stream, status.err().map_or(0, i32::from), data);
        runtime.queue_host_function(stream, Box::new(call))
    }

    fn cuEventCreate(event: Out<Handle>, flags: u32) {
        check_flags(flags, 7)?;
        let is_timed = flags & DISABLE_TIMING == 0;
        Error::InvalidValue.unless(!is_timed || flags & INTERPROCESS == 0)?;
        event.given()?.set(started()?.create_event(is_timed)?)
    }

    fn cuEventDestroy_v2 | cuEventDestroy(event: Handle) {
        started()?.destroy_event(event)
    }

    fn cuEventRecord(event: Handle, stream: Handle) {
        started()?.record_event(event, stream)
    }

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
