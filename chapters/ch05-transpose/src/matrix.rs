//! A matrix on the host, and the transpose that the kernels are held to.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// `height` rows of `width` elements, one row after another.
pub struct Matrix {
    pub width: usize,
    pub height: usize,
    pub elements: Vec<f32>,
}

impl Matrix {
    pub fn random(width: usize, height: usize) -> Self {
        let elements = SmallRng::seed_from_u64(5).random_iter().take(width * height).collect();
        Self { width, height, elements }
    }

    /// The elements of the transpose, whose rows are this matrix's columns.
    pub fn transposed(&self) -> Vec<f32> {
        let column = |x| self.elements[x..].iter().step_by(self.width);
        (0..self.width).flat_map(column).copied().collect()
    }
}
