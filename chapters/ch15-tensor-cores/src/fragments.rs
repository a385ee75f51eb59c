//! A single `mma`, for which each lane fetches its own elements.
//!
//! `cargo run -p ch15-tensor-cores -- fragments --trace fragments.html`

use std::sync::Arc;

use anyhow::Result;
use common::{Kernel, Lab, shape};
use cudarc::driver::CudaStream;
use kernels::ch15::FRAGMENTS;
use tensors::{Shape, bf16, narrow, normal, product_with_transpose};

const SHAPE: Shape = Shape { m: 16, n: 8, k: 16 };

/// A Bᵀ, by one instruction of one warp.
fn one_mma(stream: &Arc<CudaStream>, kernel: &Kernel, a: &[bf16], b: &[bf16]) -> Result<Vec<f32>> {
    let Shape { m, n, k } = SHAPE;
    assert!(a.len() == m * k && b.len() == n * k);
    let (a_dev, b_dev) = (stream.clone_htod(a)?, stream.clone_htod(b)?);
    let mut c_dev = stream.clone_htod(&vec![f32::NAN; m * n])?;
    // SAFETY: the three matrices have the instruction's shape.
    unsafe { kernel.on(stream).arg(&a_dev).arg(&b_dev).arg(&mut c_dev).launch(shape(1, 32)) }?;
    Ok(stream.clone_dtoh(&c_dev)?)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    // Small whole numbers, so that every product and sum is exact.
    let whole =
        |seed, len| narrow(&Vec::from_iter(normal(seed, len).iter().map(|x| (2.0 * x).round())));
    let (a, b) = (whole(1, SHAPE.m * SHAPE.k), whole(2, SHAPE.n * SHAPE.k));
    let c = one_mma(&lab.stream(), &lab.kernel(FRAGMENTS, "one_mma")?, &a, &b)?;

    let expected = product_with_transpose(&a, &b, SHAPE);
    lab.check_all("C", &c, expected.iter().map(|&sum| sum as f32));
    if let Some(counters) = lab.counters()? {
        let (products, terms) = (counters.matrix_products, counters.matrix_multiply_adds);
        println!("Instructions on a tensor core: {products}. Multiply-adds in them: {terms}.");
    }
    Ok(())
}
