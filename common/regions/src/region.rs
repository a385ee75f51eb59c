//! Data clauses. Each gives a guard, and the scope of the guard is the region.

use std::ops::{Deref, DerefMut};

use crate::holds::Arrival;
use crate::table::Holder;
use crate::{Element, Error, Offload, Result};

/// Keeps an array on the device. It dereferences to the host's array, whose borrow it holds.
///
/// Regions nest, and only the outermost one for an array moves its data.
#[must_use = "the region ends when this is dropped"]
pub struct Region<Host> {
    acc: Offload,
    host: Host,
    /// What is yet to be done at the end.
    exit: Option<Exit<Host>>,
}

type Exit<Host> = fn(&Offload, &mut Host) -> Result<()>;

/// Clauses. Each does nothing but count, if the array is present already.
impl Offload {
    /// Uploads `host` now.
    pub fn copy_in<'a, T: Element>(&self, host: &'a [T]) -> Result<Region<&'a [T]>> {
        self.begin(host, Arrival::Copied, discard)
    }

    /// Uploads `host` now, and downloads it at the end.
    pub fn copy<'a, T: Element>(&self, host: &'a mut [T]) -> Result<Region<&'a mut [T]>> {
        self.begin(host, Arrival::Copied, download)
    }

    /// Makes room for `host` now, and downloads it at the end.
    pub fn copy_out<'a, T: Element>(&self, host: &'a mut [T]) -> Result<Region<&'a mut [T]>> {
        self.begin(host, Arrival::Blank, download)
    }

    /// Makes room for `host`, and copies nothing either way.
    pub fn create<'a, T: Element>(&self, host: &'a mut [T]) -> Result<Region<&'a mut [T]>> {
        self.begin(host, Arrival::Blank, discard)
    }

    /// Keeps `host` on the device, where it must be already.
    pub fn present<'a, T: Element>(&self, host: &'a [T]) -> Result<Region<&'a [T]>> {
        if !self.ignores(host) {
            self.locate(host)?;
        }
        self.begin(host, Arrival::Blank, discard)
    }

    fn begin<T: Element, Host: Deref<Target = [T]>>(
        &self,
        host: Host,
        arrival: Arrival,
        exit: Exit<Host>,
    ) -> Result<Region<Host>> {
        self.hold(&host, Holder::Region, arrival)?;
        Ok(Region { acc: self.clone(), host, exit: Some(exit) })
    }
}

fn discard<T>(acc: &Offload, host: &mut impl Deref<Target = [T]>) -> Result<()> {
    acc.release(host, Holder::Region).map(drop)
}

fn download<T: Element>(acc: &Offload, host: &mut &mut [T]) -> Result<()> {
    acc.release_and_download(host, Holder::Region)
}

impl<Host> Region<Host> {
    /// Ends the region now. Dropping it does the same, but leaves any error for cudarc's next call.
    pub fn end(mut self) -> Result<()> {
        self.finish()
    }

    fn finish(&mut self) -> Result<()> {
        self.exit.take().map_or(Ok(()), |exit| exit(&self.acc, &mut self.host))
    }
}

impl<Host> Drop for Region<Host> {
    fn drop(&mut self) {
        // The region's own hold keeps its array in the table, so only the driver can fail.
        if let Err(Error::Driver(error)) = self.finish() {
            self.acc.stream().context().record_err::<()>(Err(error));
        }
    }
}

impl<Host: Deref> Deref for Region<Host> {
    type Target = Host::Target;

    fn deref(&self) -> &Self::Target {
        &self.host
    }
}

impl<Host: DerefMut> DerefMut for Region<Host> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.host
    }
}
