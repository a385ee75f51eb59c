//! Moving an array's values between the host and the device's copy.

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaEvent, PinnedHostSlice, result};

use crate::{Activity, Element, Offload, Result};

/// cudarc's plain `alloc_pinned` asks for write-combined memory, which the host reads very slowly.
const CACHED: u32 = 0;

/// Refreshing one side from the other: OpenACC's `update`. The array must be present.
impl Offload {
    /// Overwrites the device's copy of `host`.
    pub fn update_device<T: Element>(&self, host: &[T]) -> Result<()> {
        if self.ignores(host) { Ok(()) } else { self.upload(host, self.locate(host)?.address) }
    }

    /// Overwrites `host` with the device's copy.
    pub fn update_host<T: Element>(&self, host: &mut [T]) -> Result<()> {
        if self.ignores(host) { Ok(()) } else { self.download(self.locate(host)?.address, host) }
    }

    /// Queues a download of `host` behind this handle's other work, and returns at once.
    pub fn start_update_host<'a, T: Element>(&self, host: &'a mut [T]) -> Result<Download<'a, T>> {
        if self.ignores(host) {
            return Ok(Download { host, staging: None });
        }
        let (stream, on_device) = (self.stream(), self.use_device(host)?);
        // Only pinned memory can be filled while the host carries on.
        // SAFETY: any bits are a valid `Element`.
        let mut buffer = unsafe { stream.context().alloc_pinned_with_flags(host.len(), CACHED) }?;
        stream.memcpy_dtoh(&on_device, &mut buffer)?;
        let filled = stream.record_event(None)?;
        Activity::change(&self.shared.activity, |now| now.downloads += 1);
        Ok(Download { host, staging: Some(Staging { buffer, filled }) })
    }

    pub(crate) fn upload<T>(&self, host: &[T], address: CUdeviceptr) -> Result<()> {
        self.stream().context().bind_to_thread()?;
        // SAFETY: the copy of `host` is at `address`, and `host` stays borrowed until the wait ends.
        unsafe { result::memcpy_htod_async(address, host, self.stream().cu_stream()) }?;
        Activity::change(&self.shared.activity, |now| now.uploads += 1);
        self.wait()
    }

    pub(crate) fn download<T: Element>(&self, address: CUdeviceptr, host: &mut [T]) -> Result<()> {
        self.stream().context().bind_to_thread()?;
        // SAFETY: as for an upload, and any bits are a valid `Element`.
        unsafe { result::memcpy_dtoh_async(host, address, self.stream().cu_stream()) }?;
        Activity::change(&self.shared.activity, |now| now.downloads += 1);
        self.wait()
    }
}

/// A download that is under way. It borrows the host array, so that cannot be read too early.
#[must_use = "the host array changes only in `wait`"]
pub struct Download<'a, T> {
    host: &'a mut [T],
    staging: Option<Staging<T>>,
}

/// Where a download lands. It is not freed until the device has finished with it.
struct Staging<T> {
    buffer: PinnedHostSlice<T>,
    /// The buffer's own event is recorded only while cudarc is tracking several streams.
    filled: CudaEvent,
}

impl<T> Drop for Staging<T> {
    fn drop(&mut self) {
        self.filled.context().record_err(self.filled.synchronize());
    }
}

impl<T: Element> Download<'_, T> {
    /// Waits for the download, and so for all that was queued before it, and fills the array.
    pub fn wait(self) -> Result<()> {
        if let Some(Staging { buffer, filled }) = &self.staging {
            filled.synchronize()?;
            self.host.copy_from_slice(buffer.as_slice()?);
        }
        Ok(())
    }
}
