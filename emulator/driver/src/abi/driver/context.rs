//! Contexts.

use super::{calls, check_choice, check_flags, lacking, require};
use crate::abi::pointer::{In, Out};
use crate::runtime::device::PRIORITIES;
use crate::runtime::{Error, Handle, Result, started};

/// A flag that every context has.
const MAP_HOST: u32 = 8;
/// The only width that shared memory's banks can have.
const FOUR_BYTE_BANKS: u32 = 1;
/// What `cuCtxGetApiVersion` has said since CUDA 3.2.
const API_VERSION: u32 = 3020;

/// `CUctxCreateParams`.
#[derive(Clone, Copy)]
#[repr(C)]
struct CreateParams {
    affinities: usize,
    affinity_count: i32,
    graphics: usize,
}

fn create(context: Out<Handle>, flags: u32, device: i32, affinity_count: i32) -> Result<()> {
    let runtime = started()?;
    check_context_flags(flags)?;
    let why = "a context here has all the multiprocessors; give it no affinity";
    Error::UnsupportedExecAffinity.require(affinity_count == 0, why)?;
    context.given()?.set(runtime.create_context(runtime.device(device)?, flags))
}

/// The low three bits are ways to wait, of which a context has one at most.
fn check_context_flags(flags: u32) -> Result<()> {
    check_flags(flags, 0xff)?;
    require((flags & 7).count_ones() <= 1, "give only one of the `CU_CTX_SCHED` flags")
}

calls! {
    fn cuDevicePrimaryCtxRetain(context: Out<Handle>, device: i32) {
        let runtime = started()?;
        context.given()?.set(runtime.retain_primary_context(runtime.device(device)?))
    }

    fn cuDevicePrimaryCtxRelease_v2 | cuDevicePrimaryCtxRelease(device: i32) {
        let runtime = started()?;
        runtime.release_primary_context(runtime.device(device)?)
    }

    fn cuDevicePrimaryCtxReset_v2 | cuDevicePrimaryCtxReset(device: i32) {
        let runtime = started()?;
        runtime.device(device).map(|device| runtime.reset_primary_context(device))
    }

    fn cuDevicePrimaryCtxGetState(device: i32, flags: Out<u32>, is_active: Out<i32>) {
        let runtime = started()?;
        let state = runtime.primary_context_state(runtime.device(device)?);
        flags.set(state.0)?;
        is_active.set(state.1.into())
    }

    fn cuDevicePrimaryCtxSetFlags_v2 | cuDevicePrimaryCtxSetFlags(device: i32, flags: u32) {
        let runtime = started()?;
        check_context_flags(flags)?;
        require(flags & MAP_HOST == 0, "every context has `CU_CTX_MAP_HOST`; leave that flag out")?;
        runtime.device(device).map(|device| runtime.set_primary_context_flags(device, flags))
    }

    fn cuCtxCreate_v2(context: Out<Handle>, flags: u32, device: i32) {
        create(context, flags, device, 0)
    }

    fn cuCtxCreate_v3(
        context: Out<Handle>, _affinities: usize, count: i32, flags: u32, device: i32,
    ) {
        create(context, flags, device, count)
    }

    fn cuCtxCreate_v4(context: Out<Handle>, params: In<CreateParams>, flags: u32, device: i32) {
        match params.get() {
            Ok(CreateParams { graphics: 1.., .. }) => lacking("a context shared with graphics"),
            params => create(context, flags, device, params.map_or(0, |p| p.affinity_count)),
        }
    }

    fn cuCtxDestroy_v2 | cuCtxDestroy(context: Handle) {
        started()?.destroy_context(context)
    }

    fn cuCtxGetCurrent(context: Out<Handle>) {
        context.set(started().map_err(Error::quietly)?.current_context().unwrap_or(0))
    }

    fn cuCtxSetCurrent(context: Handle) {
        started()?.set_context(context)
    }

    fn cuCtxPushCurrent_v2 | cuCtxPushCurrent(context: Handle) {
        require(context != 0, "the context is null; `cuCtxPopCurrent` takes one off the stack")?;
        started()?.push_context(context)
    }

    fn cuCtxPopCurrent_v2 | cuCtxPopCurrent(context: Out<Handle>) {
        context.set_if_given(started()?.pop_context()?)
    }

    fn cuCtxGetDevice(device: Out<i32>) {
        // Libraries ask this to learn whether there is a context.
        device.set(started().and_then(|it| it.context_device(0)).map_err(Error::quietly)? as i32)
    }

    fn cuCtxGetDevice_v2(device: Out<i32>, context: Handle) {
        device.set(started()?.context_device(context)? as i32)
    }

    fn cuCtxGetId(context: Handle, id: Out<u64>) {
        id.set(started()?.context_id(context)? as u64)
    }

    fn cuCtxGetApiVersion(context: Handle, version: Out<u32>) {
        started()?.context_id(context).map_err(|_| Error::InvalidContext.quietly())?;
        version.set(API_VERSION)
    }

    fn cuCtxSynchronize() {
        started()?.synchronize_context(0)
    }

    fn cuCtxSynchronize_v2(context: Handle) {
        started()?.synchronize_context(context)
    }

    fn cuCtxGetFlags(flags: Out<u32>) {
        started()?.preferences(|preferences| flags.set(preferences.flags | MAP_HOST))
    }

    fn cuCtxSetFlags(flags: u32) {
        started()?.preferences(|preferences| {
            check_context_flags(flags).map(|()| preferences.flags = flags & !MAP_HOST)
        })
    }

    fn cuCtxGetLimit(value: Out<usize>, number: u32) {
        started()?.preferences(|preferences| value.set(preferences.limit(number)?))
    }

    fn cuCtxSetLimit(number: u32, value: usize) {
        started()?.refuse_beside_capture()?;
        started()?.preferences(|preferences| preferences.set_limit(number, value))
    }

    fn cuCtxGetCacheConfig(config: Out<u32>) {
        started()?.preferences(|preferences| config.set(preferences.cache))
    }

    fn cuCtxSetCacheConfig(config: u32) {
        started()?.preferences(|preferences| {
            check_choice("CUfunc_cache", config, 3).map(|()| preferences.cache = config)
        })
    }

    fn cuCtxGetSharedMemConfig(config: Out<u32>) {
        started()?.preferences(|_| config.set(FOUR_BYTE_BANKS))
    }

    fn cuCtxSetSharedMemConfig(config: u32) {
        started()?.preferences(|_| check_choice("CUsharedconfig", config, 2))
    }

    fn cuCtxGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) {
        started()?.context_device(0)?;
        least.set_if_given(PRIORITIES.0)?;
        greatest.set_if_given(PRIORITIES.1)
    }

    fn cuCtxEnablePeerAccess(peer: Handle, flags: u32) {
        check_flags(flags, 0)?;
        started()?.enable_peer_access(peer)
    }

    fn cuCtxDisablePeerAccess(peer: Handle) {
        started()?.disable_peer_access(peer)
    }
}
