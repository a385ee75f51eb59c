//! Device memory that belongs to no host array: OpenACC's `acc_malloc`.

use std::cell::Cell;
use std::rc::Rc;

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::sys::CUresult::CUDA_ERROR_OUT_OF_MEMORY;
use cudarc::driver::{CudaSlice, DevicePtr, DriverError};

use crate::{Activity, Element, Offload, Result};

/// Device memory that is counted in [`Activity`], and freed when this is dropped.
pub struct Allocation<T> {
    buffer: CudaSlice<T>,
    activity: Rc<Cell<Activity>>,
}

impl Offload {
    /// Allocates `len` elements, which hold nothing in particular until they are written.
    pub fn allocate<T: Element>(&self, len: usize) -> Result<Allocation<T>> {
        // cudarc multiplies without a check, and could take a huge length for a small one.
        len.checked_mul(size_of::<T>()).ok_or(DriverError(CUDA_ERROR_OUT_OF_MEMORY))?;
        // SAFETY: any bits are a valid `Element`.
        let buffer = unsafe { self.stream().alloc::<T>(len) }?;
        // An allocation is queued like other work, and every queue must be able to use it.
        self.wait()?;
        let activity = self.shared.activity.clone();
        Activity::change(&activity, |now| now.allocated_bytes += buffer.num_bytes());
        Ok(Allocation { buffer, activity })
    }
}

impl<T: Element> Allocation<T> {
    /// The device address of the first element.
    pub fn address(&self) -> CUdeviceptr {
        self.buffer.device_ptr(self.buffer.stream()).0
    }

    /// Copies the elements to the host.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        Activity::change(&self.activity, |now| now.downloads += 1);
        Ok(self.buffer.stream().clone_dtoh(&self.buffer)?)
    }
}

impl<T> Drop for Allocation<T> {
    fn drop(&mut self) {
        // Work on any queue may still be using its address.
        let context = self.buffer.context();
        context.record_err(context.synchronize());
        Activity::change(&self.activity, |now| now.allocated_bytes -= self.buffer.num_bytes());
    }
}
