//! A plan's last number is how many transforms each call makes. By default they lie end to end: n
//! reals apart in the input, and n / 2 + 1 complex numbers apart in the output, because the other
//! half of a real signal's spectrum mirrors the first.

use anyhow::Result;
use common::Lab;
use cudarc::cufft::CudaFft;
use cudarc::cufft::sys::cufftType::CUFFT_R2C;
use cudarc::cufft::sys::float2;
use cudarc::driver::CudaSlice;

pub fn one_plan(lab: &Lab, signals: &CudaSlice<f32>, n: usize) -> Result<CudaSlice<float2>> {
    let (count, waves) = (signals.len() / n, n / 2 + 1);
    let mut spectra = lab.stream().alloc_zeros(count * waves)?;
    let plan = CudaFft::plan_1d(n as i32, CUFFT_R2C, count as i32, lab.stream())?;
    plan.exec_r2c(signals, &mut spectra)?;
    // The plan's work area must outlive its transforms.
    lab.stream().synchronize()?;
    Ok(spectra)
}
