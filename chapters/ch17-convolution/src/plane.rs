//! One colour of a picture on the host, and the filter that the kernels are held to.

use common::Tolerance;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

/// `height` rows of `width` pixels, the top row first. Black is 0, and full brightness is 1.
pub struct Plane {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<f32>,
}

impl Plane {
    pub fn random(width: usize, height: usize) -> Self {
        let pixels = SmallRng::seed_from_u64(17).random_iter().take(width * height).collect();
        Self { width, height, pixels }
    }

    /// Applies `weights`, which are in rows of `columns`, with sums in `f64` and clamped edges.
    pub fn filtered(&self, weights: &[f32], columns: usize) -> Self {
        let (width, height, rows) = (self.width, self.height, weights.len() / columns);
        let mut pixels = vec![0.0; width * height];
        pixels.par_chunks_mut(width).enumerate().for_each(|(y, out)| {
            let mut sums = vec![0.0; width];
            for (j, weights) in weights.chunks(columns).enumerate() {
                let row = &self.pixels[(y + j).saturating_sub(rows / 2).min(height - 1) * width..];
                let pixel = |x: usize| f64::from(row[x.saturating_sub(columns / 2).min(width - 1)]);
                let padded = Vec::from_iter((0..width + columns).map(pixel));
                for (i, &weight) in weights.iter().enumerate() {
                    for (sum, pixel) in sums.iter_mut().zip(&padded[i..]) {
                        *sum += f64::from(weight) * pixel;
                    }
                }
            }
            out.iter_mut().zip(sums).for_each(|(out, sum)| *out = sum as f32);
        });
        Self { width, height, pixels }
    }
}

/// How far a filter in `f32` may be from the reference. No pixel exceeds 1, so no partial sum exceeds
/// the sum of the weights' sizes. Each weight costs one rounding of that, and the reference's own
/// results a few more.
pub fn rounding(weights: &[f32]) -> Tolerance {
    let largest_sum: f32 = weights.iter().map(|weight| weight.abs()).sum();
    Tolerance::Absolute(f64::from((weights.len() + 3) as f32 * largest_sum * f32::EPSILON / 2.0))
}
