//! Thrust behind a safe function: compiles `thrust.cu` with nvcc, and loads the result.

use anyhow::{Result, ensure};
use common::Shim;
use cudarc::driver::sys::{CUdeviceptr, CUstream};
use cudarc::driver::{CudaContext, CudaSlice, DevicePtrMut};

use crate::thrust_sort::Key;

pub struct Thrust(Shim);

impl Thrust {
    /// The shim is compiled for this device once, and kept beside this program.
    pub fn load(context: &CudaContext) -> Result<Self> {
        Shim::load(context, include_str!("thrust.cu"), &[]).map(Self)
    }

    pub fn sort<K: Key>(&self, keys: &mut CudaSlice<K>) -> Result<()> {
        type Sort = unsafe extern "C" fn(CUdeviceptr, usize, CUstream) -> i32;
        let (stream, n) = (keys.stream().clone(), keys.len());
        // The CUDA runtime, on which Thrust is built, adopts the context that is current.
        stream.context().bind_to_thread()?;
        let (address, _in_use) = keys.device_ptr_mut(&stream);
        // SAFETY: the shim's function for `K` has this signature, and `n` keys lie at `address`.
        let status = unsafe {
            self.0.get::<Sort>(format!("sort_{}", K::NAME))?(address, n, stream.cu_stream())
        };
        ensure!(status == 0, "Thrust failed with CUDA error {status}");
        Ok(())
    }
}
