//! What each of the tensor cores' formats makes of a number, and of a matrix product.
//!
//! `cargo run -p ch15-tensor-cores -- formats`

use std::sync::Arc;

use anyhow::Result;
use common::{Kernel, Lab, Table, cover, shape};
use cudarc::driver::CudaStream;
use kernels::ch15::FORMATS;
use tensors::{Shape, normal, product_with_transpose};

/// The values in each of the four formats, widened to `f32` again.
fn shorten(stream: &Arc<CudaStream>, kernel: &Kernel, values: &[f32]) -> Result<Vec<Vec<f32>>> {
    let n = values.len();
    let values_dev = stream.clone_htod(values)?;
    let mut rows_dev = stream.clone_htod(&vec![f32::NAN; 4 * n])?;
    // SAFETY: the kernel reads `n` values, and writes four rows of as many.
    unsafe { kernel.on(stream).arg(&values_dev).arg(&mut rows_dev).arg(&n).launch(cover(n, 256)) }?;
    Ok(stream.clone_dtoh(&rows_dev)?.chunks(n).map(Vec::from).collect())
}

/// The sum of `n` ones, made in `f32` and in bf16.
fn count_up(stream: &Arc<CudaStream>, kernel: &Kernel, n: u32) -> Result<Vec<f32>> {
    let mut totals_dev = stream.alloc_zeros(2)?;
    // SAFETY: the kernel writes two floats.
    unsafe { kernel.on(stream).arg(&mut totals_dev).arg(&n).launch(shape(1, 1)) }?;
    Ok(stream.clone_dtoh(&totals_dev)?)
}

struct Format {
    name: &'static str,
    /// The binary digits that it keeps.
    digits: i32,
    /// Below 2 to this power, it runs out of exponents and keeps fewer.
    least_exponent: i32,
    /// Its largest number, and what a larger one becomes.
    largest: (f64, f64),
    /// How it rounds to a whole number of its last places.
    round: fn(f64) -> f64,
}

const UNBOUNDED: (f64, f64) = (f32::MAX as f64, f64::INFINITY);

#[rustfmt::skip]
const SHORT_FORMATS: [Format; 4] = [
    Format { name: "tf32", digits: 11, least_exponent: -126, largest: UNBOUNDED, round: f64::round },
    Format { name: "f16", digits: 11, least_exponent: -14, largest: (65504.0, f64::INFINITY), round: f64::round_ties_even },
    Format { name: "bf16", digits: 8, least_exponent: -126, largest: UNBOUNDED, round: f64::round_ties_even },
    Format { name: "fp8", digits: 4, least_exponent: -6, largest: (448.0, 448.0), round: f64::round_ties_even },
];

impl Format {
    /// The number of this format that is nearest to `value`.
    fn nearest(&self, value: f32) -> f32 {
        let (size, (largest, beyond)) = (f64::from(value.abs()), self.largest);
        let exponent = (size.log2().floor() as i32).max(self.least_exponent);
        let last_place = 2f64.powi(exponent + 1 - self.digits);
        let rounded = (self.round)(size / last_place) * last_place;
        (if rounded > largest { beyond } else { rounded } as f32).copysign(value)
    }
}

/// The length of the difference, as a fraction of the length of `exact`.
fn relative_error(got: &[f64], exact: &[f64]) -> f64 {
    let squared_error: f64 = got.iter().zip(exact).map(|(got, exact)| (got - exact).powi(2)).sum();
    (squared_error / exact.iter().map(|exact| exact * exact).sum::<f64>()).sqrt()
}

pub fn run(lab: &mut Lab) -> Result<()> {
    const SAMPLES: [f32; 4] = [std::f32::consts::PI, 1001.0, 1e5, 1e-8];
    let (stream, kernel) = (lab.stream(), lab.kernel(FORMATS, "shorten")?);
    let shape = Shape { m: 24, n: 24, k: 500 };
    let (a, b) = (normal(1, shape.m * shape.k), normal(2, shape.n * shape.k));
    let exact = product_with_transpose(&a, &b, shape);

    let mut checked = |values: &[f32]| -> Result<Vec<Vec<f32>>> {
        let rows = shorten(&stream, &kernel, values)?;
        for (format, row) in SHORT_FORMATS.iter().zip(&rows) {
            lab.check_all(format.name, row, values.iter().map(|&value| format.nearest(value)));
        }
        Ok(rows)
    };
    let (samples, short_a, short_b) = (checked(&SAMPLES)?, checked(&a)?, checked(&b)?);

    let mut table = Table::new(["format", "pi", "1001", "100000", "1e-8", "error of a product"]);
    for (i, format) in SHORT_FORMATS.iter().enumerate() {
        let error =
            relative_error(&product_with_transpose(&short_a[i], &short_b[i], shape), &exact);
        let samples = samples[i].iter().map(|sample| format!("{sample:?}"));
        table.row([format.name.into()].into_iter().chain(samples).chain([format!("{error:.1e}")]));
    }
    println!("{table}");

    let totals = count_up(&stream, &lab.kernel(FORMATS, "count_up")?, 1000)?;
    println!("A thousand ones add up to {} in f32, and to {} in bf16.", totals[0], totals[1]);
    lab.check_all("the totals", &totals, [1000.0, 256.0]);
    Ok(())
}
