//! Lending a device copy to kernels and libraries: OpenACC's `host_data use_device`.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{
    CudaStream, DevicePtr, DevicePtrMut, DeviceSlice, LaunchArgs, PushKernelArg, SyncOnDrop,
};

use crate::offload::DeviceCopy;
use crate::{Element, Offload, Result};

/// The device's copy of a host array. It goes wherever cudarc takes a device slice, and can be
/// written only if the host array is borrowed mutably.
///
/// cudarc does not track it, so use it on the stream of the handle that lent it.
pub struct OnDevice<Host> {
    host: Host,
    copy: DeviceCopy,
    stream: Arc<CudaStream>,
}

impl Offload {
    /// The device's copy of `host`, to read.
    pub fn use_device<'a, T: Element>(&self, host: &'a [T]) -> Result<OnDevice<&'a [T]>> {
        self.lend(host)
    }

    /// The device's copy of `host`, to write.
    pub fn use_device_mut<'a, T: Element>(
        &self,
        host: &'a mut [T],
    ) -> Result<OnDevice<&'a mut [T]>> {
        self.lend(host)
    }

    fn lend<T, Host: Deref<Target = [T]>>(&self, host: Host) -> Result<OnDevice<Host>> {
        self.require_device()?;
        Ok(OnDevice { copy: self.locate(&host)?, host, stream: self.stream().clone() })
    }
}

impl<Host> OnDevice<Host> {
    /// The device address of the first element.
    pub fn address(&self) -> CUdeviceptr {
        self.copy.address
    }
}

impl<T, Host: Deref<Target = [T]>> DeviceSlice<T> for OnDevice<Host> {
    fn len(&self) -> usize {
        self.host.len()
    }

    fn stream(&self) -> &Arc<CudaStream> {
        &self.stream
    }
}

impl<T, Host: Deref<Target = [T]>> DevicePtr<T> for OnDevice<Host> {
    fn device_ptr<'a>(&'a self, _: &'a CudaStream) -> (CUdeviceptr, SyncOnDrop<'a>) {
        (self.address(), SyncOnDrop::Sync(None))
    }
}

impl<T, Host: DerefMut<Target = [T]>> DevicePtrMut<T> for OnDevice<Host> {
    fn device_ptr_mut<'a>(&'a mut self, _: &'a CudaStream) -> (CUdeviceptr, SyncOnDrop<'a>) {
        (self.address(), SyncOnDrop::Sync(None))
    }
}

// SAFETY: the argument is the device address, which stays borrowed until the launch.
unsafe impl<'a, Host> PushKernelArg<&'a OnDevice<Host>> for LaunchArgs<'a> {
    fn arg(&mut self, array: &'a OnDevice<Host>) -> &mut Self {
        self.arg(&array.copy.address)
    }
}

// SAFETY: as above.
unsafe impl<'a, Host: DerefMut> PushKernelArg<&'a mut OnDevice<Host>> for LaunchArgs<'a> {
    fn arg(&mut self, array: &'a mut OnDevice<Host>) -> &mut Self {
        self.arg(&array.copy.address)
    }
}
