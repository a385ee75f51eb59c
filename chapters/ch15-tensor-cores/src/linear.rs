//! A layer of a neural network, C = gelu(A Bᵀ + bias), as two kernels and as one.
//!
//! `cargo run --release -p ch15-tensor-cores -- linear-gelu`

use std::f64::consts::FRAC_2_PI;

use anyhow::Result;
use common::{Bytes, Comparison, Kernel, Lab, Role, Sizes, cover, skip};
use cudarc::cublaslt::{Activation, CudaBlasLT, Matmul, MatmulConfig};
use cudarc::driver::CudaSlice;
use kernels::ch15::{BIAS_GELU, OVERLAPPED};
use tensors::{Shape, bf16, narrow, normal};

use crate::launches::{Factors, PIECE, persistent};
use crate::problem::{Problem, ROUNDING, ragged};

/// B is small enough to stay in the cache, so the tiles are taken row by row.
const BAND: u32 = 1;

struct Kernels {
    product: Kernel,
    bias_gelu: Kernel,
    fused: Kernel,
}

impl Kernels {
    fn apart(
        &self,
        factors: &Factors,
        bias: &CudaSlice<bf16>,
        c: &mut CudaSlice<bf16>,
    ) -> Result<()> {
        persistent(&self.product, factors, c, BAND, None)?;
        let (pieces, across) = (c.len() / PIECE, u32::try_from(bias.len() / PIECE)?);
        let launch = self.bias_gelu.on(bias.stream()).arg(c).arg(bias).arg(&pieces).arg(&across);
        // SAFETY: C has so many pieces, and the bias has `across`.
        unsafe { launch.launch(cover(pieces, 256)) }
    }

    fn fused(
        &self,
        factors: &Factors,
        bias: &CudaSlice<bf16>,
        c: &mut CudaSlice<bf16>,
    ) -> Result<()> {
        persistent(&self.fused, factors, c, BAND, Some(bias))
    }
}

/// cuBLASLt is the part of cuBLAS that has epilogues. It too sees the transpose of each matrix.
fn with_cublas_lt(
    blas: &CudaBlasLT,
    factors: &Factors,
    bias: &CudaSlice<bf16>,
    c: &mut CudaSlice<bf16>,
) -> Result<()> {
    let Shape { m, n, k } = factors.shape;
    let config = MatmulConfig {
        transa: true,
        transb: false,
        transc: false,
        m: n as u64,
        n: m as u64,
        k: k as u64,
        alpha: 1.0,
        lda: k as i64,
        ldb: k as i64,
        beta: 0.0,
        ldc: n as i64,
        stride_a: None,
        stride_b: None,
        stride_c: None,
        stride_bias: None,
        batch_size: None,
    };
    // SAFETY: the three matrices have these sizes, and the bias has `n` elements.
    Ok(unsafe {
        blas.matmul(config, &factors.b, &factors.a, c, Some(bias), Some(&Activation::Gelu))
    }?)
}

fn gelu(x: f64) -> f64 {
    x * (1.0 + (FRAC_2_PI.sqrt() * (x + 0.044715 * x.powi(3))).tanh()) / 2.0
}

/// Checks each version, and then times it.
fn compare(lab: &mut Lab, kernels: &Kernels, shape: Shape) -> Result<Comparison> {
    const PEER: &str = "cuBLASLt";
    let bias = narrow(&normal(3, shape.n));
    let problem = Problem::new(lab, shape, |sum, column| gelu(sum + bias[column].to_f64()))?;
    let (factors, bias) = (&problem.factors, &lab.stream().clone_htod(&bias)?);
    let mut comparison = Comparison::of_operations(shape.operations());

    // Between two kernels the sums are rounded once more, and the bias may cancel most of a sum.
    let apart = |c: &mut _| kernels.apart(factors, bias, c);
    let mut c = problem.check(lab, "two kernels", 4.0 * ROUNDING, apart)?;
    comparison.time(lab, Role::First, "wgmma_overlapped, then bias_gelu", || apart(&mut c))?;

    let fused = |c: &mut _| kernels.fused(factors, bias, c);
    c = problem.check(lab, "linear_gelu", ROUNDING, fused)?;
    let tuned = || fused(&mut c);

    let library =
        if lab.is_emulated() { skip("it needs a GPU") } else { lab.require_library("cublasLt") };
    if comparison.peer_needs(PEER, library).is_some() {
        let blas = CudaBlasLT::new(lab.stream())?;
        let peer = |c: &mut _| with_cublas_lt(&blas, factors, bias, c);
        let mut c = problem.check(lab, PEER, ROUNDING, peer)?;
        comparison.time_in_turn(lab, ("linear_gelu", tuned), (PEER, || peer(&mut c)))?;
    } else {
        comparison.time(lab, Role::Tuned, "linear_gelu", tuned)?;
    }
    Ok(comparison)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let (n, k) = lab.by_device((4096, 1024), (264, 136));
    lab.needs(move |m| Bytes { host: 16 * m * (n + k), device: 6 * m * (n + k) });
    let m = lab.size(Sizes { gpu: 16384, emulator: 256, max: 1 << 16 })?;
    let kernels = Kernels {
        product: lab.kernel(OVERLAPPED, "wgmma_overlapped")?,
        bias_gelu: lab.kernel(BIAS_GELU, "bias_gelu")?,
        fused: lab.kernel(OVERLAPPED, "linear_gelu")?,
    };
    compare(lab, &kernels, ragged(lab))?;
    let shape = Shape { m, n, k };
    println!("{shape} bf16");
    compare(lab, &kernels, shape)?.report(lab, None)
}
