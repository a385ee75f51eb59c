//! What only the emulator says about a library call.

use cudarc::cublas::{CudaBlas, sys as cublas};
use cudarc::cufft::{CudaFft, sys as cufft};
use cudarc::curand::CudaRng;
use cudarc::driver::sys::CUresult::CUDA_ERROR_ILLEGAL_ADDRESS;

use super::{raw, stream};
use crate::rig::emulated;

#[track_caller]
fn check(expected: &str, program: fn()) {
    let stderr = emulated(&[], program).stderr;
    assert_eq!(stderr.matches(expected).count(), 1, "{stderr}");
}

#[test]
fn a_wild_size_is_a_finding_and_a_fault() {
    check("cuBLAS gemm reaches outside device memory", || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let data = stream.alloc_zeros::<f32>(4).unwrap();
        let (handle, x, n) = (*blas.handle(), raw(&data), i32::MAX);
        let op = cublas::cublasOperation_t::CUBLAS_OP_N;
        // SAFETY: the emulator checks the addresses.
        let status = unsafe {
            cublas::cublasSgemm_v2(handle, op, op, n, n, n, &1.0, x, n, x, n, &0.0, x, n)
        };
        status.result().unwrap();
        assert_eq!(stream.synchronize().unwrap_err().0, CUDA_ERROR_ILLEGAL_ADDRESS);
    });
}

#[test]
fn one_plan_on_two_streams_races_for_its_work_area() {
    check("error[race]", || {
        let streams = [stream(), stream()];
        let kind = cufft::cufftType::CUFFT_C2C;
        let mut fft = CudaFft::plan_1d(4, kind, 1, streams[0].clone()).unwrap();
        let signals = streams.each_ref().map(|stream| stream.alloc_zeros::<f32>(8).unwrap());
        for signal in &signals {
            // SAFETY: the signal has four complex values, and the emulator survives the race.
            unsafe {
                fft.set_stream(signal.stream().clone()).unwrap();
                cufft::cufftExecC2C(fft.handle(), raw(signal), raw(signal), 1).result().unwrap();
            }
        }
        streams.iter().for_each(|stream| stream.synchronize().unwrap());
    });
}

#[test]
fn a_missing_routine_says_its_name() {
    check("cublasSswap_v2 is not supported", || {
        let (blas, none) = (CudaBlas::new(stream()).unwrap(), std::ptr::null_mut());
        // SAFETY: the vectors are empty.
        let status = unsafe { cublas::cublasSswap_v2(*blas.handle(), 0, none, 1, none, 1) };
        assert_eq!(status, cublas::cublasStatus_t::CUBLAS_STATUS_NOT_SUPPORTED);
    });
}

#[test]
fn a_stand_in_is_announced_once() {
    check("cuRAND is a stand-in", || {
        _ = [1, 2].map(|seed| CudaRng::new(seed, stream()).unwrap());
    });
}
