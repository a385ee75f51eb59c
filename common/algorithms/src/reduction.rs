//! Many numbers to one, in two launches: a partial result from each block, then one block more.

use std::sync::Arc;

use anyhow::Result;
use common::{Kernel, Module, shape};
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DeviceRepr, ValidAsZeroBits};
use kernels::algorithms::REDUCE;

const BLOCK: usize = 256;

/// The constant of the same name in `reduce.cuh`: the loads that a thread starts at once.
const BATCH: usize = 8;

/// Another block is worth starting if each of its threads gets a whole batch.
const ELEMENTS_PER_BLOCK: usize = BATCH * BLOCK;

/// A type that can be reduced: `f32`, `f64` or `u32`.
pub trait Number: DeviceRepr + ValidAsZeroBits + Copy + sealed::Named {}

mod sealed {
    pub trait Named {
        /// The end of this type's kernel names.
        const SUFFIX: &str;
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Number for $number {}
        impl sealed::Named for $number {
            const SUFFIX: &str = stringify!($number);
        }
    )*};
}

numbers!(f32 f64 u32);

/// The sum or the maximum of device buffers.
///
/// The order of operations depends only on the length and the device, so a floating-point sum
/// has the same bits every time. A NaN anywhere makes the result NaN.
pub struct Reduction<T> {
    stream: Arc<CudaStream>,
    kernel: Kernel,
    /// One element for each block that the device can hold at once.
    partials: CudaSlice<T>,
    result: CudaSlice<T>,
}

impl<T: Number> Reduction<T> {
    /// Adds in `T`, which must be able to hold the sum. An empty buffer gives 0.
    pub fn sum(stream: &Arc<CudaStream>) -> Result<Self> {
        Self::new(stream, "sum")
    }

    /// Finds the greatest element. An empty buffer gives −infinity, or 0 for `u32`.
    pub fn max(stream: &Arc<CudaStream>) -> Result<Self> {
        Self::new(stream, "max")
    }

    fn new(stream: &Arc<CudaStream>, operation: &str) -> Result<Self> {
        let module = Module::load(stream.context(), REDUCE)?;
        let kernel = module.kernel(&format!("{operation}_{}", T::SUFFIX))?;
        let (blocks, ..) = kernel.resident_grid(BLOCK, 0)?.grid_dim;
        Ok(Self {
            stream: stream.clone(),
            kernel,
            partials: stream.alloc_zeros(blocks as usize)?,
            result: stream.alloc_zeros(1)?,
        })
    }

    /// Reduces a buffer or a view of one, and waits for the result.
    pub fn of(&mut self, values: &impl DevicePtr<T>) -> Result<T> {
        self.queue(values)?;
        Ok(self.stream.clone_dtoh(&self.result)?[0])
    }

    /// Queues the reduction without waiting. The result is the one element of the buffer returned.
    pub fn queue(&mut self, values: &impl DevicePtr<T>) -> Result<&CudaSlice<T>> {
        let Self { stream, kernel, partials, result } = self;
        let n = values.len();
        let blocks = n.div_ceil(ELEMENTS_PER_BLOCK).clamp(1, partials.len());
        let (values, _reading) = values.device_ptr(stream);

        let launch = kernel.on(stream).arg(&values).arg(&mut *partials).arg(&n);
        // SAFETY: the kernel is the one for `T`. It reads `n` values and writes `blocks` partials.
        unsafe { launch.launch(shape(blocks, BLOCK)) }?;
        let launch = kernel.on(stream).arg(&*partials).arg(&mut *result).arg(&blocks);
        // SAFETY: likewise, with the partials as its values and one block.
        unsafe { launch.launch(shape(1, BLOCK)) }?;
        Ok(result)
    }
}
