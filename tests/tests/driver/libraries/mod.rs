//! The stand-ins for NVIDIA's libraries, driven through cudarc. NVIDIA's own pass the same tests.

mod blas;
mod fft;
mod findings;
#[cfg(target_os = "linux")]
mod identity;
#[cfg(target_os = "linux")]
mod large;
mod random;
mod refusals;
mod solver;
mod sparse;
mod tensor;
mod transfers;

tests::ignored_off_linux!(identity, large);

use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtr};

fn stream() -> Arc<CudaStream> {
    CudaContext::new(0).unwrap().new_stream().unwrap()
}

/// The address of `data`, for a raw call on the stream that it was made on.
fn raw<T, Pointee>(data: &CudaSlice<T>) -> *mut Pointee {
    data.device_ptr(data.stream()).0 as *mut Pointee
}

/// Small whole numbers in no simple pattern, whose sums and products are exact.
fn numbers(len: usize, seed: usize) -> Vec<f64> {
    (seed..seed + len).map(|i| (i * i * 7 + i * 3) as f64 % 13.0 - 6.0).collect()
}

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(got.len(), expected.len());
    for (index, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!((got - expected).abs() <= tolerance, "[{index}] is {got}, not {expected}");
    }
}
