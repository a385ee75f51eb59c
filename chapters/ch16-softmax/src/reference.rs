//! Logits that are hard to get right, softmax in `f64`, and the check against it.

use common::Lab;
use rayon::prelude::*;
use tensors::normal;

pub const MASKED: f32 = f32::NEG_INFINITY;

/// Rounding `logit - max` changes a term by up to 4e-6 of itself. A version does that at most twice
/// for a term, and the rest is for `expf` and the sum.
const TOLERANCE: f32 = 2e-5;

/// How many elements one core checks at a time.
const PIECE: usize = 1 << 16;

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
    check_each(lab, what, got, expected, |got, expected| {
        (got - expected).abs() <= TOLERANCE * expected + f32::MIN_POSITIVE
            || got.is_nan() && expected.is_nan()
    });
}

/// Like [`Lab::check_all_close`], but on all cores, since there may be hundreds of millions.
pub fn check_each(
    lab: &mut Lab,
    what: &str,
    got: &[f32],
    expected: &[f32],
    agree: impl Fn(f32, f32) -> bool + Sync,
) {
    lab.check_eq(format_args!("{what}: the number of elements"), got.len(), expected.len());
    let pieces = got.par_chunks(PIECE).zip(expected.par_chunks(PIECE)).enumerate();
    let first_wrong = pieces.find_map_first(|(piece, (got, expected))| {
        let wrong = got.iter().zip(expected).position(|(&got, &expected)| !agree(got, expected));
        Some(piece * PIECE + wrong?)
    });
    if let Some(i) = first_wrong {
        lab.fail(format_args!(
            "{what}: expected {} but got {} at element {i}",
            expected[i], got[i]
        ));
    }
}
