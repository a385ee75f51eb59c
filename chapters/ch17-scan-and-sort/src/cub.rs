//! The peers: CUB's histogram, scan and sort, from `cub_peers.cu`.

use anyhow::Result;
use common::{Comparison, Lab, Shim};
use cudarc::driver::{CudaSlice, DevicePtr, DevicePtrMut};

/// The shim's struct of the same name.
#[repr(C)]
struct Arguments {
    input: u64,
    output: u64,
    n: usize,
    scratch: u64,
    scratch_bytes: *mut usize,
}

/// One of the shim's functions, with scratch memory for inputs up to some length.
pub struct Cub {
    shim: Shim,
    function: &'static str,
    scratch: CudaSlice<u8>,
}

impl Cub {
    /// Loads `function`, or else notes in `comparison` why the peer `name` is missing.
    pub fn load(
        lab: &mut Lab,
        comparison: &mut Comparison,
        (name, function): (&'static str, &'static str),
        n: usize,
    ) -> Result<Option<Self>> {
        let Some(shim) = comparison.peer_shim(lab, name, include_str!("cub_peers.cu"), &[]) else {
            return Ok(None);
        };
        let (stream, mut bytes) = (lab.stream(), 0);
        let query = Arguments { input: 0, output: 0, n, scratch: 0, scratch_bytes: &mut bytes };
        // SAFETY: without scratch memory, the function only writes `bytes`.
        unsafe { shim.call(function, &query, &stream) }?;
        Ok(Some(Self { shim, function, scratch: stream.alloc_zeros(bytes)? }))
    }

    /// Queues the function.
    ///
    /// # Safety
    ///
    /// Both buffers must have the function's types, and `output` room for its result.
    pub unsafe fn queue<T, U>(
        &mut self,
        input: &CudaSlice<T>,
        output: &mut CudaSlice<U>,
    ) -> Result<()> {
        let (stream, n, mut bytes) = (input.stream(), input.len(), self.scratch.len());
        let (input, _reading) = input.device_ptr(stream);
        let (output, _writing) = output.device_ptr_mut(stream);
        let (scratch, _using) = self.scratch.device_ptr_mut(stream);
        let arguments = Arguments { input, output, n, scratch, scratch_bytes: &mut bytes };
        // SAFETY: the caller answers for the buffers, and CUB refuses too little scratch memory.
        unsafe { self.shim.call(self.function, &arguments, stream) }
    }
}
