//! The speed and the error of a large matrix product in f64, in f32, and on tensor cores in TF32.
//!
//! `cargo run --release -p ch07-cublas -- gemm-perf`

use algorithms::dense::{DeviceMatrix, HostMatrix, LargeProduct};
use anyhow::Result;
use common::{Lab, Real, Table, cell};
use cudarc::cublas::sys::cublasMath_t::{self, CUBLAS_DEFAULT_MATH, CUBLAS_TF32_TENSOR_OP_MATH};
use cudarc::cublas::{CudaBlas, Gemm, sys};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::gemm::gemm;

/// Whether products round their inputs to TF32, which cannot tell 1 + 2⁻¹² from 1.
fn rounds_to_tf32<T: Real>(lab: &Lab, blas: &CudaBlas) -> Result<bool>
where
    CudaBlas: Gemm<T>,
{
    // cuBLAS may not bother with tensor cores for a small product.
    let (stream, n) = (lab.stream(), lab.by_device(1024, 16));
    let a = HostMatrix::from_fn([n, n], |_, _| T::of(1.0 + 1.0 / 4096.0)).to_device(&stream)?;
    let mut c = DeviceMatrix::zeros(&stream, [n, n])?;
    gemm(blas, T::one(), &a, &a, T::zero(), &mut c)?;
    Ok(c.to_host()?[[0, 0]] == T::of(n as f64))
}

/// Checks and times products of `T` in one math mode, and adds their rows to `table`.
fn measure<T: Real>(
    lab: &mut Lab,
    table: &mut Table,
    name: &str,
    mode: cublasMath_t,
    tolerance: f64,
) -> Result<()>
where
    CudaBlas: Gemm<T>,
{
    let mut rng = SmallRng::seed_from_u64(7);
    let products = LargeProduct::<T>::cases(lab, || rng.random())?;
    let blas = CudaBlas::new(lab.stream())?;
    // SAFETY: the handle is alive.
    unsafe { sys::cublasSetMathMode(*blas.handle(), mode) }.result()?;

    // A tolerance that allows TF32 would let plain f32 pass as well.
    let expected = name == "tf32" && lab.context().compute_capability()? >= (8, 0);
    let rounds = rounds_to_tf32::<T>(lab, &blas)?;
    lab.check_eq(format!("whether the {name} product rounds to TF32"), rounds, expected);

    for product in products {
        let [m, n, _] = product.sizes;
        let mut c_dev = DeviceMatrix::zeros(&lab.stream(), [m, n])?;
        let timing =
            lab.time(|| gemm(&blas, T::one(), &product.a, &product.b, T::zero(), &mut c_dev))?;
        let c = c_dev.to_host()?;
        let error = product.check(lab, name, |place| c[place], tolerance);

        let speed = product.tflop_per_s(timing);
        table.row([name, &product.to_string(), &format!("{error:.1e}"), &cell(speed, 1)]);
        // The large case comes last, so its figure is the one that stays.
        lab.metric(&format!("{name}_tflop_per_s"), speed);
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cublas")?;
    let mut table = Table::new(["type", "m x n x k", "relative error", "TFLOP/s"]);
    measure::<f64>(lab, &mut table, "f64", CUBLAS_DEFAULT_MATH, 1e-12)?;
    measure::<f32>(lab, &mut table, "f32", CUBLAS_DEFAULT_MATH, 1e-5)?;
    measure::<f32>(lab, &mut table, "tf32", CUBLAS_TF32_TENSOR_OP_MATH, 2e-3)?;
    println!("{table}");
    if lab.context().compute_capability()? < (8, 0) {
        println!("TF32 needs compute capability 8.0, so on this GPU that mode is plain f32.");
    }
    Ok(())
}
