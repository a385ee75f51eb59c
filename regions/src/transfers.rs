//! Everything that changes the table or moves data, apart from the scopes that regions add.

use std::rc::Rc;

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaEvent, CudaSlice, DevicePtr, PinnedHostSlice, result};

use crate::offload::DeviceCopy;
use crate::table::{Holder, addresses};
use crate::{Activity, Element, Error, Offload, Result};

/// Whether an array's values travel as it arrives on the device.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    Copied,
    Blank,
}

/// Lifetimes that fit no scope: OpenACC's `enter data` and `exit data`.
///
/// The table knows an array by its address, so exit before the array is moved or freed.
impl Offload {
    /// Keeps `host` on the device until it exits. It is uploaded unless it is there already.
    pub fn enter_copy_in<T: Element>(&self, host: &[T]) -> Result<()> {
        self.hold(host, Holder::Enter, Arrival::Copied)
    }

    /// Keeps room for `host` on the device until it exits.
    pub fn enter_create<T: Element>(&self, host: &[T]) -> Result<()> {
        self.hold(host, Holder::Enter, Arrival::Blank)
    }

    /// Undoes one entry. If nothing else keeps `host` on the device, it is downloaded and freed.
    pub fn exit_copy_out<T: Element>(&self, host: &mut [T]) -> Result<()> {
        self.release_and_download(host, Holder::Enter)
    }

    /// Undoes one entry. If nothing else keeps `host` on the device, its copy is freed.
    pub fn exit_delete<T: Element>(&self, host: &[T]) -> Result<()> {
        self.release(host, Holder::Enter).map(drop)
    }
}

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
        // Only page-locked memory can be filled while the host carries on.
        // SAFETY: any bits are a valid `Element`.
        let mut buffer = unsafe { self.stream().context().alloc_pinned_with_flags(host.len(), 0) }?;
        self.stream().memcpy_dtoh(&self.use_device(host)?, &mut buffer)?;
        let filled = self.stream().record_event(None)?;
        Activity::change(&self.shared.activity, |now| now.downloads += 1);
        Ok(Download { host, staging: Some(Staging { buffer, filled }) })
    }
}

/// A download that is under way. It borrows the host array, so that cannot be read too early.
#[must_use = "the host array changes only in `wait`"]
pub struct Download<'a, T> {
    host: &'a mut [T],
    staging: Option<Staging<T>>,
}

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

/// Using one's own buffer as an array's copy: OpenACC's `acc_map_data`. No condition affects it.
impl Offload {
    /// Makes `buffer` the device's copy of `host`, until it is unmapped. Nothing is copied.
    pub fn map<T: Element>(&self, host: &[T], buffer: CudaSlice<T>) -> Result<()> {
        if host.len() != buffer.len() {
            return Err(Error::LengthsDiffer { host: host.len(), device: buffer.len() });
        }
        if !matches!(self.locate(host), Err(Error::Absent)) {
            return Err(Error::AlreadyPresent);
        }
        let address = buffer.device_ptr(self.stream()).0;
        self.wait()?;
        let copy = DeviceCopy { address, owner: Rc::new(buffer) };
        self.shared.table.borrow_mut().insert(addresses(host), copy, Holder::Map);
        Ok(())
    }

    /// Makes `host` absent, and gives back the buffer that it was mapped to.
    pub fn unmap<T: Element>(&self, host: &[T]) -> Result<CudaSlice<T>> {
        self.stream().context().synchronize()?;
        let (mut table, host) = (self.shared.table.borrow_mut(), addresses(host));
        let entry = table.find(&host)?;
        let is_ours = entry.host == host && entry.copy.owner.is::<CudaSlice<T>>();
        if !is_ours || entry.total_holds() > 1 || Rc::strong_count(&entry.copy.owner) > 1 {
            return Err(Error::NotUnmappable);
        }
        let owner = table.release(&host, Holder::Map)?.map(|entry| entry.copy.owner);
        owner.and_then(|owner| Rc::into_inner(owner.downcast().ok()?)).ok_or(Error::NotUnmappable)
    }
}

impl Offload {
    /// Adds a hold on `host`. The first one puts it on the device.
    pub(crate) fn hold<T: Element>(
        &self,
        host: &[T],
        holder: Holder,
        arrival: Arrival,
    ) -> Result<()> {
        if self.ignores(host) {
            return Ok(());
        }
        let mut table = self.shared.table.borrow_mut();
        match table.find(&addresses(host)) {
            Ok(entry) => *entry.holds(holder) += 1,
            Err(Error::Absent) => {
                let allocation = self.allocate::<T>(host.len())?;
                let address = allocation.address();
                if arrival == Arrival::Copied {
                    self.upload(host, address)?;
                }
                let copy = DeviceCopy { address, owner: Rc::new(allocation) };
                table.insert(addresses(host), copy, holder);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Lets go of a hold. After the last one, the copy lives only as long as what is returned.
    pub(crate) fn release<T>(&self, host: &[T], holder: Holder) -> Result<Option<DeviceCopy>> {
        if self.ignores(host) {
            return Ok(None);
        }
        let copy = self.locate(host)?;
        Ok(self.shared.table.borrow_mut().release(&addresses(host), holder)?.map(|_| copy))
    }

    pub(crate) fn release_and_download<T: Element>(
        &self,
        host: &mut [T],
        holder: Holder,
    ) -> Result<()> {
        let Some(copy) = self.release(host, holder)? else { return Ok(()) };
        // This is the last chance to see what any queue has written.
        self.stream().context().synchronize()?;
        self.download(copy.address, host)
    }

    pub(crate) fn ignores<T>(&self, host: &[T]) -> bool {
        !self.is_enabled || size_of_val(host) == 0
    }

    fn upload<T>(&self, host: &[T], address: CUdeviceptr) -> Result<()> {
        self.stream().context().bind_to_thread()?;
        // SAFETY: the copy of `host` is at `address`, and `host` stays borrowed until the wait ends.
        unsafe { result::memcpy_htod_async(address, host, self.stream().cu_stream()) }?;
        Activity::change(&self.shared.activity, |now| now.uploads += 1);
        self.wait()
    }

    fn download<T: Element>(&self, address: CUdeviceptr, host: &mut [T]) -> Result<()> {
        self.stream().context().bind_to_thread()?;
        // SAFETY: as for an upload, and any bits are a valid `Element`.
        unsafe { result::memcpy_dtoh_async(host, address, self.stream().cu_stream()) }?;
        Activity::change(&self.shared.activity, |now| now.downloads += 1);
        self.wait()
    }
}
