//! Holds, which keep an array on the device: the first puts it there, and the last takes it away.

use std::rc::Rc;

use crate::offload::DeviceCopy;
use crate::table::{Holder, addresses};
use crate::{Element, Error, Offload, Result};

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

    /// Lets go of a hold, and brings the values home if it was the last.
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

    /// Whether a clause has nothing to do, because its condition is false or `host` is empty.
    pub(crate) fn ignores<T>(&self, host: &[T]) -> bool {
        !self.is_enabled || size_of_val(host) == 0
    }
}
