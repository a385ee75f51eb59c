//! Using one's own buffer as an array's copy: OpenACC's `acc_map_data`.

use std::rc::Rc;

use cudarc::driver::{CudaSlice, DevicePtrMut};

use crate::offload::DeviceCopy;
use crate::table::{Holder, addresses};
use crate::{Element, Error, Offload, Result};

/// Mapping. No condition affects it.
impl Offload {
    /// Makes `buffer` the device's copy of `host`, until it is unmapped. Nothing is copied.
    pub fn map<T: Element>(&self, host: &[T], mut buffer: CudaSlice<T>) -> Result<()> {
        if host.len() != buffer.len() {
            return Err(Error::LengthsDiffer { host: host.len(), device: buffer.len() });
        }
        if !matches!(self.locate(host), Err(Error::Absent)) {
            return Err(Error::AlreadyPresent);
        }
        // From now on cudarc cannot see who writes to it, so its earlier readers must finish too.
        let address = buffer.device_ptr_mut(self.stream()).0;
        self.wait()?;
        let copy = DeviceCopy { address, owner: Rc::new(buffer) };
        self.shared.table.borrow_mut().insert(addresses(host), copy, Holder::Map);
        Ok(())
    }

    /// Makes `host` absent, and gives back the buffer that it was mapped to.
    pub fn unmap<T: Element>(&self, host: &[T]) -> Result<CudaSlice<T>> {
        // Work on any queue may still be using it.
        self.stream().context().synchronize()?;
        let (mut table, host) = (self.shared.table.borrow_mut(), addresses(host));
        let entry = table.find(&host)?;
        let is_mapped = entry.host == host && entry.copy.owner.is::<CudaSlice<T>>();
        let is_in_use = entry.total_holds() > 1 || Rc::strong_count(&entry.copy.owner) > 1;
        if !is_mapped || is_in_use {
            return Err(Error::NotUnmappable);
        }
        let owner = table.release(&host, Holder::Map)?.map(|entry| entry.copy.owner);
        owner.and_then(|owner| Rc::into_inner(owner.downcast().ok()?)).ok_or(Error::NotUnmappable)
    }
}
