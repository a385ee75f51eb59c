//! Logits that are hard to get right, softmax in `f64`, and the check against it.

use common::Lab;
use rayon::prelude::*;
use tensors::normal;

pub const MASKED: f32 = f32::NEG_INFINITY;

/// Rounding `logit - max` changes a term by up to 4e-6 of itself. A version does that at most twice
/// for a term, and the rest is for `expf` and the sum.
const TOLERANCE: f32 = 2e-5;

/// Eleven rows, each of which some mistake would get wrong.
pub fn hard_logits(columns: usize) -> Vec<f32> {
    let mut logits = normal(1, 11 * columns);
    for (i, x) in logits.iter_mut().enumerate() {
        let (row, c) = (i / columns, i % columns);
        *x = match row {
            1 => *x + 1000.0,
            2 => *x - 1000.0,
            3 => *x * 50.0,
            4 => *x + c as f32 / 8.0, // The maximum keeps rising.
            5 => x.signum() * f32::MAX,
            6 if c < columns / 2 => MASKED,
            7 if c < columns - 1 => MASKED,
            8 => MASKED,
            9 if c == columns / 2 => f32::NAN,
            _ => *x,
        };
    }
    logits
}

/// A wholly masked row gives zeros, and a row with a NaN gives NaNs.
pub fn softmax(logits: &[f32], columns: usize) -> Vec<f32> {
    let mut out = vec![0.0; logits.len()];
    out.par_chunks_mut(columns).zip(logits.par_chunks(columns)).for_each(|(out, row)| {
        let max = row.iter().copied().fold(f32::MIN, f32::max);
        let terms = Vec::from_iter(row.iter().map(|&x| (f64::from(x) - f64::from(max)).exp()));
        let sum: f64 = terms.iter().sum();
        if sum != 0.0 {
            out.iter_mut().zip(terms).for_each(|(out, term)| *out = (term / sum) as f32);
        }
    });
    out
}

/// Holds even the smallest probability to a share of itself, down to where an `f32` loses digits.
pub fn check_softmax(lab: &mut Lab, what: &str, got: &[f32], expected: &[f32]) {
    lab.check_all_by(what, got, expected, |got, expected| {
        (got - expected).abs() <= TOLERANCE * expected + f32::MIN_POSITIVE
            || got.is_nan() && expected.is_nan()
    });
}
