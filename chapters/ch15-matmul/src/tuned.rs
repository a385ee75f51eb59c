//! Every step of the ladder on one large product, beside cuBLAS.
//!
//! `cargo run --release -p ch15-matmul -- matmul-tuned`

use anyhow::{Context, Result};
use common::{Bytes, Comparison, Lab, Role, Sizes, require_multiple};
use cudarc::cublas::sys::cublasOperation_t::CUBLAS_OP_N as AS_IS;
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};
use cudarc::driver::CudaSlice;
use tensors::Shape;

use crate::problem::Problem;
use crate::steps::{DEPTH, Matmul, load_ladder};

const PEER: &str = "cublasSgemm";

/// cuBLAS reads by columns, so it is asked for Cᵀ = Bᵀ Aᵀ. It keeps to `f32` unless told otherwise.
fn with_cublas(
    blas: &CudaBlas,
    Shape { m, n, k }: Shape,
    (a, b): (&CudaSlice<f32>, &CudaSlice<f32>),
    c: &mut CudaSlice<f32>,
) -> Result<()> {
    assert!(a.len() == m * k && b.len() == k * n && c.len() == m * n);
    let (m, n, k) = (m.try_into()?, n.try_into()?, k.try_into()?);
    let (transa, transb, alpha, beta) = (AS_IS, AS_IS, 1.0, 0.0);
    let config = GemmConfig { transa, transb, m: n, n: m, k, alpha, lda: n, ldb: k, beta, ldc: n };
    // SAFETY: the buffers have the sizes that `config` implies.
    Ok(unsafe { blas.gemm(config, b, a, c) }?)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 48 * n * n, device: 20 * n * n });
    let n = lab.size(Sizes { gpu: 4096, emulator: 128, max: 1 << 13 })?;
    require_multiple(n, DEPTH)?;
    let (stream, shape) = (lab.stream(), Shape { m: n, n, k: n });
    let mut comparison = Comparison::of_operations(shape.operations());
    let has_cublas = comparison.peer_needs(PEER, lab.require_library("cublas")).is_some();

    let problem = Problem::random(&stream, shape)?;
    let multiply = |matmul: &Matmul, c: &mut _| matmul.launch(&stream, shape, problem.factors(), c);
    let ladder = load_ladder(lab)?;
    for matmul in &ladder {
        problem.check(lab, matmul.step.name, |c| multiply(matmul, c))?;
    }

    let mut c = stream.alloc_zeros(n * n)?;
    let (best, steps) = ladder.split_last().context("this GPU can run none of the kernels")?;
    for (index, matmul) in steps.iter().enumerate() {
        let role = if index == 0 { Role::First } else { Role::Step };
        comparison.time(lab, role, matmul.step.name, || multiply(matmul, &mut c))?;
    }
    if has_cublas {
        let (blas, mut peers_c) = (CudaBlas::new(stream.clone())?, stream.alloc_zeros(n * n)?);
        let peer = |c: &mut _| with_cublas(&blas, shape, problem.factors(), c);
        problem.check(lab, PEER, peer)?;
        let ours = (best.step.name, || multiply(best, &mut c));
        comparison.time_in_turn(lab, ours, (PEER, || peer(&mut peers_c)))?;
    } else {
        comparison.time(lab, Role::Tuned, best.step.name, || multiply(best, &mut c))?;
    }
    println!("{shape} f32");
    comparison.report(lab, None)
}
