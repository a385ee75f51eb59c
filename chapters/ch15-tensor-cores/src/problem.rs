//! Random factors, and the result that every version is held to.

use anyhow::Result;
use common::{Lab, Tolerance};
use cudarc::driver::CudaSlice;
use tensors::{Shape, bf16, narrow, normal, product_with_transpose, widen};

use crate::launches::Factors;

/// Rounding to bf16 moves a number by up to this fraction of itself.
pub const ROUNDING: f64 = 1.0 / 256.0;

pub struct Problem {
    pub factors: Factors,
    pub expected: Vec<f32>,
}

impl Problem {
    /// What is expected is `finish` of each sum of A Bᵀ and the number of its column.
    pub fn new(lab: &Lab, shape: Shape, finish: impl Fn(f64, usize) -> f64) -> Result<Self> {
        let Shape { m, n, k } = shape;
        // With B this small the sums are near 1, whatever the number of their terms.
        let b = Vec::from_iter(normal(2, n * k).iter().map(|value| value / (k as f32).sqrt()));
        let (a, b) = (narrow(&normal(1, m * k)), narrow(&b));
        let sums = product_with_transpose(&a, &b, shape).into_iter().zip((0..n).cycle());
        let expected = sums.map(|(sum, column)| finish(sum, column) as f32).collect();
        let (a, b) = (lab.stream().clone_htod(&a)?, lab.stream().clone_htod(&b)?);
        Ok(Self { factors: Factors { a, b, shape }, expected })
    }

    /// Checks every element that `work` leaves in a C full of NaN, and gives that buffer.
    pub fn check(
        &self,
        lab: &mut Lab,
        name: &str,
        tolerance: f64,
        work: impl FnOnce(&mut CudaSlice<bf16>) -> Result<()>,
    ) -> Result<CudaSlice<bf16>> {
        let mut c_dev = lab.stream().clone_htod(&vec![bf16::NAN; self.expected.len()])?;
        work(&mut c_dev)?;
        let c = widen(&lab.stream().clone_dtoh(&c_dev)?);
        let what = format!("{name}, {}", self.factors.shape);
        lab.check_all_close(what, &c, &self.expected, Tolerance::Mixed(tolerance));
        Ok(c_dev)
    }
}

/// A shape that fits no tile, with more tiles than multiprocessors, and more steps than stages.
pub fn ragged(lab: &Lab) -> Shape {
    lab.by_device(Shape { m: 4403, n: 1048, k: 328 }, Shape { m: 2051, n: 24, k: 264 })
}
