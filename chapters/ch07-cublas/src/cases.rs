//! The products on which both SGEMM programs are checked. Small whole numbers keep them exact.

use algorithms::dense::HostMatrix;
use anyhow::Result;
use common::{Lab, Sizes};

const SIZES: Sizes = Sizes { gpu: 100, emulator: 100, max: 1024 };

/// The operands of `c = alpha a b + beta c`, and what `c` must become.
pub struct Case {
    pub alpha: f32,
    pub a: HostMatrix<f32>,
    pub b: HostMatrix<f32>,
    pub beta: f32,
    pub c: HostMatrix<f32>,
    expected: HostMatrix<f32>,
}

impl Case {
    pub fn both(lab: &Lab) -> Result<[Self; 2]> {
        Ok([Self::ones_times_twos(lab.size(SIZES)?), Self::ragged()])
    }

    fn ones_times_twos(n: usize) -> Self {
        let all = |value| HostMatrix::from_fn([n, n], |_, _| value);
        let expected = all(2.0 * n as f32);
        Self { alpha: 1.0, a: all(1.0), b: all(2.0), beta: 0.0, c: all(-1.0), expected }
    }

    /// Constant, square matrices would hide a swapped size or a missing transpose.
    fn ragged() -> Self {
        let varied = |shape| HostMatrix::from_fn(shape, |i, j| ((3 * i + j * j) % 7) as f32 - 2.0);
        let (alpha, a, b, beta, c) = (2.0, varied([5, 11]), varied([11, 3]), -3.0, varied([5, 3]));
        let element = |i, j| alpha * a.product_at(&b, [i, j]) as f32 + beta * c[[i, j]];
        let expected = HostMatrix::from_fn(c.shape(), element);
        Self { alpha, a, b, beta, c, expected }
    }

    pub fn check(&self, lab: &mut Lab, how: &str, got: &HostMatrix<f32>) {
        let [m, n] = got.shape();
        println!("{m:3} x {n:<3} {how}: c[0, 0] = {}", got[[0, 0]]);
        lab.check_all(format!("{m} x {n} {how}"), got.elements(), self.expected.elements());
    }
}
