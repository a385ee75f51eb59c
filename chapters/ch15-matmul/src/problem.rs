//! Two factors on the device, and the product that a kernel is held to.

use std::sync::Arc;

use anyhow::Result;
use common::{Lab, Tolerance};
use cudarc::driver::{CudaSlice, CudaStream};
use tensors::{Shape, normal, product};

pub struct Problem {
    pub shape: Shape,
    a: CudaSlice<f32>,
    b: CudaSlice<f32>,
    expected: Vec<f32>,
}

impl Problem {
    pub fn random(stream: &Arc<CudaStream>, shape: Shape) -> Result<Self> {
        Self::with_a(stream, shape, &normal(1, shape.m * shape.k))
    }

    /// The last row of A starts with an infinity. A kernel that reads past the end of the row
    /// before, and trusts a zero from B to cancel what it finds, makes NaNs of that row.
    pub fn with_infinity(stream: &Arc<CudaStream>, shape: Shape) -> Result<Self> {
        let mut a = normal(1, shape.m * shape.k);
        a[(shape.m - 1) * shape.k] = f32::INFINITY;
        Self::with_a(stream, shape, &a)
    }

    fn with_a(stream: &Arc<CudaStream>, shape: Shape, a: &[f32]) -> Result<Self> {
        let b = normal(2, shape.k * shape.n);
        let expected = product(a, &b, shape).iter().map(|&sum| sum as f32).collect();
        Ok(Self { shape, a: stream.clone_htod(a)?, b: stream.clone_htod(&b)?, expected })
    }

    pub fn factors(&self) -> (&CudaSlice<f32>, &CudaSlice<f32>) {
        (&self.a, &self.b)
    }

    /// Checks every element of what `multiply` puts in its argument.
    pub fn check(
        &self,
        lab: &mut Lab,
        name: &str,
        multiply: impl FnOnce(&mut CudaSlice<f32>) -> Result<()>,
    ) -> Result<()> {
        let (stream, mut c) = (lab.stream(), vec![f32::NAN; self.expected.len()]);
        let mut c_dev = stream.clone_htod(&c)?;
        multiply(&mut c_dev)?;
        stream.memcpy_dtoh(&c_dev, &mut c)?;

        // A sum grows to about √k, and its k roundings partly cancel, which leaves √k of them. So
        // a typical error is under k ε, and the factor allows for the worst of millions.
        let tolerance = Tolerance::Absolute(8.0 * self.shape.k as f64 * f64::from(f32::EPSILON));
        lab.check_all_close(format!("{name}, {}", self.shape), &c, &self.expected, tolerance);
        Ok(())
    }
}
