//! `signals` holds real signals of n samples each, end to end. This transforms them one at a time,
//! and each is far too small to occupy a GPU.
//!
//! Transform them all in one call.

use anyhow::Result;
use common::Lab;
use cudarc::cufft::CudaFft;
use cudarc::cufft::sys::cufftType::CUFFT_R2C;
use cudarc::cufft::sys::float2;
use cudarc::driver::CudaSlice;

pub fn one_plan(lab: &Lab, signals: &CudaSlice<f32>, n: usize) -> Result<CudaSlice<float2>> {
    let (count, waves) = (signals.len() / n, n / 2 + 1);
    let mut spectra = lab.stream().alloc_zeros(count * waves)?;
    // TODO: what is the 1 for?
    let plan = CudaFft::plan_1d(n as i32, CUFFT_R2C, 1, lab.stream())?;
    for k in 0..count {
        let mut spectrum = spectra.slice_mut(k * waves..(k + 1) * waves);
        plan.exec_r2c(&signals.slice(k * n..(k + 1) * n), &mut spectrum)?;
    }
    // The plan's work area must outlive its transforms.
    lab.stream().synchronize()?;
    Ok(spectra)
}
