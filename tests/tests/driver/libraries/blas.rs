//! cuBLAS's products and its routines on vectors.

use std::ptr::{null, null_mut};

use cudarc::cublas::sys::cublasOperation_t::{self, CUBLAS_OP_N as N, CUBLAS_OP_T as T};
use cudarc::cublas::sys::{self, cublasComputeType_t, cudaDataType_t::*};
use cudarc::cublas::{Asum, AsumConfig, CudaBlas, Gemm, GemmConfig, Gemv, GemvConfig};
use cudarc::cublas::{StridedBatchedConfig, result};
use cudarc::driver::sys::cuMemsetD8Async;

use super::{numbers, raw, stream};
use crate::rig::anywhere;

/// A 3 by 4 product with 5 terms, whose matrices all have gaps between their columns.
fn config(transa: cublasOperation_t, transb: cublasOperation_t) -> GemmConfig<f64> {
    GemmConfig { transa, transb, m: 3, n: 4, k: 5, alpha: 2.0, lda: 6, ldb: 7, beta: -1.0, ldc: 8 }
}

pub fn host_gemm(config: GemmConfig<f64>, a: &[f64], b: &[f64], c: &mut [f64]) {
    let at = |op, row, column, ld| if op == N { row + column * ld } else { column + row * ld };
    for (i, j) in (0..config.m).flat_map(|i| (0..config.n).map(move |j| (i, j))) {
        let term = |l| {
            a[at(config.transa, i, l, config.lda) as usize]
                * b[at(config.transb, l, j, config.ldb) as usize]
        };
        let c = &mut c[at(N, i, j, config.ldc) as usize];
        *c = config.alpha * (0..config.k).map(term).sum::<f64>() + config.beta * *c;
    }
}

#[test]
fn batched_products_honour_transposes_and_leave_gaps_alone() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        for (transa, transb) in [(N, N), (N, T), (T, N), (T, T)] {
            let gemm = config(transa, transb);
            let (a, b, mut c) = (numbers(80, 0), numbers(40, 1), numbers(80, 2));
            let [dev_a, dev_b, mut dev_c] =
                [&a, &b, &c].map(|host| stream.clone_htod(host).unwrap());
            let batch = StridedBatchedConfig {
                gemm,
                batch_size: 2,
                stride_a: 40,
                stride_b: 0,
                stride_c: 36,
            };
            // SAFETY: both products lie within the buffers.
            unsafe { blas.gemm_strided_batched(batch, &dev_a, &dev_b, &mut dev_c) }.unwrap();
            host_gemm(gemm, &a, &b, &mut c);
            host_gemm(gemm, &a[40..], &b, &mut c[36..]);
            assert_eq!(stream.clone_dtoh(&dev_c).unwrap(), c);
        }
    });
}

#[test]
fn a_zero_beta_ignores_nan_and_an_empty_sum_only_scales() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let ones = stream.clone_htod(&[1.0; 40]).unwrap();
        let mut c = stream.clone_htod(&[f64::NAN]).unwrap();
        for (k, beta, expected) in [(5, 0.0, 10.0), (0, 3.0, 30.0)] {
            let one_by_one = GemmConfig { m: 1, n: 1, k, beta, ..config(N, N) };
            // SAFETY: the product lies within the buffers.
            unsafe { blas.gemm(one_by_one, &ones, &ones, &mut c) }.unwrap();
            assert_eq!(stream.clone_dtoh(&c).unwrap(), [expected]);
        }
    });
}

#[test]
fn gemv_walks_a_negative_increment_from_the_far_end() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let a = stream.clone_htod(&[1f32, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap();
        let x = stream.clone_htod(&[1f32, 10.0]).unwrap();
        let mut y = stream.clone_htod(&[1f32; 5]).unwrap();
        let config =
            GemvConfig { trans: T, m: 2, n: 3, alpha: 1.0, lda: 2, incx: -1, beta: 2.0, incy: 2 };
        // SAFETY: the matrix and both vectors lie within their buffers.
        unsafe { blas.gemv(config, &a, &x, &mut y) }.unwrap();
        assert_eq!(stream.clone_dtoh(&y).unwrap(), [14.0, 1.0, 36.0, 1.0, 58.0]);
    });
}

#[test]
fn gemv_repeats_an_element_whose_increment_is_zero() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let [a, x, mut y] =
            [[1.0, 2.0], [10.0, 0.0], [0.0; 2]].map(|v| stream.clone_htod(&v).unwrap());
        let config =
            GemvConfig { trans: N, m: 1, n: 2, alpha: 1.0, lda: 1, incx: 0, beta: 0.0, incy: 1 };
        // SAFETY: the matrix and both vectors lie within their buffers.
        unsafe { blas.gemv(config, &a, &x, &mut y) }.unwrap();
        assert_eq!(stream.clone_dtoh(&y).unwrap(), [30.0, 0.0]);
    });
}

#[test]
fn vector_routines_take_scalars_from_either_side() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let handle = *blas.handle();
        let x = stream.clone_htod(&[3f32, 100.0, -4.0]).unwrap();
        let [y, out] = [2, 2].map(|len| stream.alloc_zeros::<f32>(len).unwrap());
        let mut sum = 0.0;
        // SAFETY: every vector lies within its buffer, and scalars lie where the mode says.
        unsafe {
            blas.asum(AsumConfig { n: 2, incx: 2 }, &x, &mut sum).unwrap();
            sys::cublasScopy_v2(handle, 2, raw(&x), 2, raw(&y), -1).result().unwrap();
            sys::cublasSscal_v2(handle, 2, &2.0, raw(&y), 1).result().unwrap();
            blas.set_pointer_mode(sys::cublasPointerMode_t::CUBLAS_POINTER_MODE_DEVICE).unwrap();
            sys::cublasSnrm2_v2(handle, 2, raw(&x), 2, raw(&out)).result().unwrap();
            sys::cublasSaxpy_v2(handle, 2, raw(&out), raw(&x), 2, raw(&y), 1).result().unwrap();
            let second = raw::<_, f32>(&out).wrapping_add(1);
            sys::cublasSdot_v2(handle, 2, raw(&x), 2, raw(&y), 1, second).result().unwrap();
        }
        assert_eq!(sum, 7.0);
        assert_eq!(stream.clone_dtoh(&y).unwrap(), [7.0, -14.0]);
        assert_eq!(stream.clone_dtoh(&out).unwrap(), [5.0, 77.0]);
    });
}

#[test]
fn geam_transposes() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let a = stream.clone_htod(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap();
        let c = stream.clone_htod(&[10.0; 6]).unwrap();
        let (handle, [a, sum]) = (*blas.handle(), [&a, &c].map(raw));
        ok!(sys::cublasDgeam(handle, T, N, 3, 2, &1.0, a, 2, &2.0, sum, 3, sum, 3));
        assert_eq!(stream.clone_dtoh(&c).unwrap(), [21.0, 23.0, 25.0, 22.0, 24.0, 26.0]);
    });
}

#[test]
fn half_precision_products_are_summed_in_f32() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        // The bits of 2048, 1, 1 and 2050; and of 256, 1, 1 and 258. Each 1 alone would be lost.
        let cases =
            [(CUDA_R_16F, [0x6800u16, 0x3c00, 0x6801]), (CUDA_R_16BF, [0x4380, 0x3f80, 0x4381])];
        for (half, [large, one, sum]) in cases {
            let [a, b, c] =
                [[large, one, one], [one; 3], [0; 3]].map(|x| stream.clone_htod(&x).unwrap());
            let [alpha, beta] = [&1f32, &0f32].map(|factor| std::ptr::from_ref(factor).cast());
            let compute = cublasComputeType_t::CUBLAS_COMPUTE_32F;
            let algorithm = sys::cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT;
            let (handle, [a, b, d]) = (*blas.handle(), [&a, &b, &c].map(raw));
            // SAFETY: a row of three times a column of three gives one element.
            let done = unsafe {
                result::gemm_ex(
                    handle, N, N, 1, 1, 3, alpha, a, half, 1, b, half, 3, beta, d, half, 1,
                    compute, algorithm,
                )
            };
            done.unwrap();
            assert_eq!(stream.clone_dtoh(&c).unwrap(), [sum, 0, 0]);
        }
    });
}

#[test]
fn a_zero_factor_skips_a_nan_in_a_sum_but_not_in_a_scaling() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let [x, y] = [[f64::NAN], [1.0]].map(|value| stream.clone_htod(&value).unwrap());
        ok!(sys::cublasDaxpy_v2(*blas.handle(), 1, &0.0, raw(&x), 1, raw(&y), 1));
        ok!(sys::cublasDscal_v2(*blas.handle(), 1, &0.0, raw(&x), 1));
        assert_eq!(stream.clone_dtoh(&y).unwrap(), [1.0]);
        assert!(stream.clone_dtoh(&x).unwrap()[0].is_nan());
    });
}

#[test]
fn destroying_a_handle_waits_for_the_device() {
    anywhere(0, || {
        let (stream, blas) = (stream(), CudaBlas::new(stream()).unwrap());
        // SAFETY: the element is written before it is read.
        let mut shared = unsafe { stream.context().alloc_unified::<u8>(1, true) }.unwrap();
        let address = shared.as_mut_slice().unwrap().as_mut_ptr();
        ok!(cuMemsetD8Async(address as u64, 7, 1, stream.cu_stream()));
        drop(blas);
        // SAFETY: the memory is managed, and the device has finished with it.
        assert_eq!(unsafe { address.read_volatile() }, 7);
    });
}

#[test]
fn bad_arguments_are_refused_and_empty_calls_look_at_nothing() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let data = stream.alloc_zeros::<f32>(16).unwrap();
        let (handle, x) = (*blas.handle(), raw(&data));
        let gemm = sys::cublasSgemm_v2;
        expect!(NOT_INITIALIZED, gemm(null_mut(), N, N, 2, 2, 2, &1.0, x, 2, x, 2, &0.0, x, 2));
        expect!(INVALID_VALUE, gemm(handle, N, N, -1, 2, 2, &1.0, x, 2, x, 2, &0.0, x, 2));
        expect!(INVALID_VALUE, gemm(handle, T, N, 2, 2, 3, &1.0, x, 2, x, 3, &0.0, x, 2));
        expect!(INVALID_VALUE, sys::cublasSgemv_v2(handle, N, 2, 2, &1.0, x, 1, x, 1, &0.0, x, 1));

        ok!(gemm(handle, N, N, 0, 2, 2, null(), x, 1, x, 2, &0.0, x, 1));
        ok!(sys::cublasSgemv_v2(handle, N, 0, 2, &1.0, x, 0, x, 1, &0.0, x, 1));
        ok!(sys::cublasSaxpy_v2(handle, 0, null(), x, 1, x, 1));
        ok!(sys::cublasSscal_v2(handle, 0, null(), x, 1));
        ok!(sys::cublasSgetrfBatched(handle, 0, x.cast(), 0, x.cast(), x.cast(), 1));
    });
}

#[test]
fn amax_and_amin_give_the_first_such_place_counted_from_one() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let mut x = vec![5.0; 3000];
        (x[701], x[1400], x[2000], x[2600], x[2998]) = (9.0, -8.0, 8.0, 0.5, -0.5);
        let singles = stream.clone_htod(&Vec::from_iter(x.iter().map(|&x| x as f32))).unwrap();
        let (handle, doubles) = (*blas.handle(), stream.clone_htod(&x).unwrap());
        for (n, step, expected) in
            [(3000, 1, [702, 2601]), (1500, 2, [701, 1301]), (9, 1, [1, 1]), (0, 1, [0, 0])]
        {
            let mut places = [-1; 4];
            ok!(sys::cublasIsamax_v2(handle, n, raw(&singles), step, &mut places[0]));
            ok!(sys::cublasIsamin_v2(handle, n, raw(&singles), step, &mut places[1]));
            ok!(sys::cublasIdamax_v2(handle, n, raw(&doubles), step, &mut places[2]));
            ok!(sys::cublasIdamin_v2(handle, n, raw(&doubles), step, &mut places[3]));
            assert_eq!(places, [expected; 2].as_flattened());
        }
        let place = stream.clone_htod(&[-1]).unwrap();
        blas.set_pointer_mode(sys::cublasPointerMode_t::CUBLAS_POINTER_MODE_DEVICE).unwrap();
        ok!(sys::cublasIdamax_v2(handle, 3000, raw(&doubles), 1, raw(&place)));
        assert_eq!(stream.clone_dtoh(&place).unwrap(), [702]);
    });
}

#[test]
fn swap_and_rot_change_both_vectors_and_ger_adds_their_product() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let [x, y, a] = [&[1.0, 99.0, 2.0][..], &[10.0, 20.0], &[1.0; 5]]
            .map(|host| stream.clone_htod(host).unwrap());
        let (handle, now) = (*blas.handle(), |data| stream.clone_dtoh(data).unwrap());
        ok!(sys::cublasDswap_v2(handle, 2, raw(&x), 2, raw(&y), -1));
        assert_eq!([now(&x), now(&y)], [vec![20.0, 99.0, 10.0], vec![2.0, 1.0]]);
        ok!(sys::cublasDger_v2(handle, 2, 2, &0.5, raw(&x), 2, raw(&y), 1, raw(&a), 3));
        assert_eq!(now(&a), [21.0, 11.0, 1.0, 11.0, 6.0]);
        ok!(sys::cublasDrot_v2(handle, 2, raw(&x), 2, raw(&y), 1, &0.5, &2.0));
        assert_eq!([now(&x), now(&y)], [vec![14.0, 99.0, 7.0], vec![-39.0, -19.5]]);
    });
}
