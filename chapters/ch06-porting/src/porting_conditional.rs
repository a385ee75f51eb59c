//! One routine for host, managed and device arrays. A type chooses, where C would use `#ifdef`.
//!
//! `cargo run -p ch06-porting -- porting-conditional`

use anyhow::Result;
use common::Lab;
use cudarc::driver::{CudaSlice, UnifiedSlice};

use crate::loops::{self, device, host};
use crate::porting_managed::managed_zeros;

/// All that the routine needs of an array.
trait Array: Sized {
    fn zeros(lab: &Lab, n: usize) -> Result<Self>;
    fn count_from_2(&mut self, lab: &Lab) -> Result<()>;
    fn add_1(&self, lab: &Lab, sums: &mut Self) -> Result<()>;
    fn into_host(self, lab: &Lab) -> Result<Vec<f32>>;
}

/// The program itself, written once.
fn routine<A: Array>(lab: &mut Lab, path: &str) -> Result<()> {
    let n = loops::length(lab)?;
    let (mut a, mut b) = (A::zeros(lab, n)?, A::zeros(lab, n)?);
    a.count_from_2(lab)?;
    a.add_1(lab, &mut b)?;
    let (a, b) = (a.into_host(lab)?, b.into_host(lab)?);
    loops::check(lab, path, &a, &b)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    routine::<Vec<f32>>(lab, "host")?;
    routine::<UnifiedSlice<f32>>(lab, "managed")?;
    routine::<CudaSlice<f32>>(lab, "device")
}

impl Array for Vec<f32> {
    fn zeros(_: &Lab, n: usize) -> Result<Self> {
        Ok(vec![0.0; n])
    }

    fn count_from_2(&mut self, _: &Lab) -> Result<()> {
        host::count_from_2(self);
        Ok(())
    }

    fn add_1(&self, _: &Lab, sums: &mut Self) -> Result<()> {
        host::add_1(self, sums);
        Ok(())
    }

    fn into_host(self, _: &Lab) -> Result<Vec<f32>> {
        Ok(self)
    }
}

impl Array for UnifiedSlice<f32> {
    fn zeros(lab: &Lab, n: usize) -> Result<Self> {
        managed_zeros(lab, n)
    }

    fn count_from_2(&mut self, lab: &Lab) -> Result<()> {
        device::count_from_2(lab, self)
    }

    fn add_1(&self, lab: &Lab, sums: &mut Self) -> Result<()> {
        device::add_1(lab, self, sums)
    }

    fn into_host(self, lab: &Lab) -> Result<Vec<f32>> {
        lab.stream().synchronize()?;
        Ok(self.as_slice()?.to_vec())
    }
}

impl Array for CudaSlice<f32> {
    fn zeros(lab: &Lab, n: usize) -> Result<Self> {
        Ok(lab.stream().alloc_zeros(n)?)
    }

    fn count_from_2(&mut self, lab: &Lab) -> Result<()> {
        device::count_from_2(lab, self)
    }

    fn add_1(&self, lab: &Lab, sums: &mut Self) -> Result<()> {
        device::add_1(lab, self, sums)
    }

    fn into_host(self, lab: &Lab) -> Result<Vec<f32>> {
        Ok(lab.stream().clone_dtoh(&self)?)
    }
}
