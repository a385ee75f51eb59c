//! The matrix product on which libraries are checked and timed.

use std::fmt::{self, Display};

use anyhow::Result;
use common::{Bytes, Lab, Real, Sizes, Timing, Tolerance};

use super::{DeviceMatrix, HostMatrix};

const SIZES: Sizes = Sizes { gpu: 3200, emulator: 160, max: 16_384 };
/// Sizes that all differ, so that taking one for another cannot go unnoticed.
const RAGGED: [usize; 3] = [37, 53, 71];

/// A product with more multiplications than this is checked only at `SAMPLES` places.
const CHECKED_IN_FULL: usize = 1 << 25;
const SAMPLES: usize = 1000;

fn places_to_check([m, n, k]: [usize; 3]) -> usize {
    if m * n * k <= CHECKED_IN_FULL { m * n } else { SAMPLES }
}

/// The factors of a product, on the device, and their originals on the host.
pub struct LargeProduct<T> {
    /// The m × k factor.
    pub a: DeviceMatrix<T>,
    /// The k × n factor.
    pub b: DeviceMatrix<T>,
    /// `[m, n, k]`.
    pub sizes: [usize; 3],
    host: [HostMatrix<T>; 2],
}

impl<T: Real> LargeProduct<T> {
    /// A small ragged product, and a square one of `--size`. Elements come from `random`.
    pub fn cases(lab: &Lab, mut random: impl FnMut() -> f64) -> Result<[Self; 2]> {
        let mut case = |sizes @ [m, n, k]: [usize; 3]| -> Result<Self> {
            let host =
                [[m, k], [k, n]].map(|shape| HostMatrix::from_fn(shape, |_, _| T::of(random())));
            let (a, b) = (host[0].to_device(&lab.stream())?, host[1].to_device(&lab.stream())?);
            Ok(Self { a, b, sizes, host })
        };
        // Three matrices of `f64`, and two numbers for each place that is checked.
        lab.needs(|n| Bytes {
            host: 24 * n * n + 16 * places_to_check([n; 3]),
            device: 32 * n * n,
        });
        let n = lab.size(SIZES)?;
        Ok([case(RAGGED)?, case([n; 3])?])
    }

    /// Checks `got([row, column])` against sums in `f64`, and gives the largest relative error.
    pub fn check(
        &self,
        lab: &mut Lab,
        what: &str,
        got: impl Fn([usize; 2]) -> T,
        tolerance: f64,
    ) -> f64 {
        let ([m, n, _], [a, b]) = (self.sizes, &self.host);
        let count = places_to_check(self.sizes);
        // Samples run evenly from the first element to the last.
        let indices = (0..count).map(|sample| sample * (m * n - 1) / (count - 1).max(1));
        let places = indices.map(|index| [index % m, index / m]);
        let (got, expected): (Vec<f64>, Vec<f64>) =
            places.map(|place| (got(place).into(), a.product_at(b, place))).unzip();

        let what = format!("{what} of {self}");
        lab.check_all_close(what, &got, &expected, Tolerance::Relative(tolerance));
        got.iter().zip(expected).map(|(got, exact)| (got / exact - 1.0).abs()).fold(0.0, f64::max)
    }

    /// The speed, counting a multiplication and an addition for each term. `None` on the emulator.
    pub fn tflop_per_s(&self, timing: Timing) -> Option<f64> {
        timing.ms().map(|ms| 2.0 * self.sizes.iter().product::<usize>() as f64 / ms / 1e9)
    }
}

impl<T> Display for LargeProduct<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [m, n, k] = self.sizes;
        write!(f, "{m} x {n} x {k}")
    }
}
