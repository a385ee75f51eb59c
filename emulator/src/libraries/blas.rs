//! Sums and products of dense vectors and matrices.

use super::{Array, Scalar};
use crate::machine::Fault;
use crate::runtime::Reach;
use crate::semantics::Format;

/// A matrix as it is stored, and whether an operation uses its transpose.
#[derive(Clone)]
pub struct Operand {
    pub stored: Array,
    pub transposed: bool,
}

impl Operand {
    /// The rows and columns that the operation sees.
    pub fn shape(&self) -> [usize; 2] {
        let [rows, columns] = [0, 1].map(|axis| self.stored.axes.get(axis).map_or(1, |a| a.len));
        if self.transposed { [columns, rows] } else { [rows, columns] }
    }

    /// Its elements times `factor`, packed column by column as the operation sees them.
    fn load_scaled(&self, reach: &mut Reach, factor: f64) -> Result<Vec<f64>, Fault> {
        let values = self.stored.load_scaled(reach, factor)?;
        if !self.transposed {
            return Ok(values);
        }
        let ([rows, columns], mut flipped) = (self.shape(), vec![0.0; values.len()]);
        transpose::transpose(&values, &mut flipped, columns, rows);
        Ok(flipped)
    }
}

/// `c = alpha a b + beta c`. A vector is a matrix of one column.
#[derive(Clone)]
pub struct Product {
    pub alpha: Scalar,
    pub a: Operand,
    pub b: Operand,
    pub beta: Scalar,
    pub c: Array,
    /// Whether `a` and `b` are first rounded to TF32, as tensor cores round them.
    pub tf32: bool,
}

impl Product {
    /// The same product of other matrices.
    pub fn at(&self, addresses: [u64; 3]) -> Self {
        let mut moved = self.clone();
        [moved.a.stored.address, moved.b.stored.address, moved.c.address] = addresses;
        moved
    }

    pub fn run(&self, reach: &mut Reach) -> Result<(), Fault> {
        let (alpha, beta) = (self.alpha.get(reach)?, self.beta.get(reach)?);
        let mut c = self.c.load_scaled(reach, beta)?;
        if alpha != 0.0 {
            let mut a = self.a.load_scaled(reach, 1.0)?;
            let mut b = self.b.load_scaled(reach, 1.0)?;
            if self.tf32 {
                for value in a.iter_mut().chain(&mut b) {
                    *value = Format::TF32.value(Format::TF32.nearest(*value));
                }
            }
            let ([m, k], [_, n]) = (self.a.shape(), self.b.shape());
            multiply_add([m, n, k], alpha, &a, &b, &mut c);
        }
        self.c.store(reach, &c)
    }
}

/// `sum = alpha a + beta b`.
pub fn add(
    reach: &mut Reach,
    [(alpha, a), (beta, b)]: &[(Scalar, Operand); 2],
    sum: &Array,
) -> Result<(), Fault> {
    let (alpha, beta) = (alpha.get(reach)?, beta.get(reach)?);
    let mut load = |factor: f64, term: &Operand| {
        // A term that is not used may be a null pointer.
        if factor == 0.0 { sum.load_scaled(reach, 0.0) } else { term.load_scaled(reach, factor) }
    };
    let (a, b) = (load(alpha, a)?, load(beta, b)?);
    sum.store(reach, &a.iter().zip(b).map(|(a, b)| a + b).collect::<Vec<_>>())
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

/// The Euclidean norm, scaled so that the squares neither overflow nor vanish.
pub fn norm(values: &[f64]) -> f64 {
    let largest = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    // A power of two scales exactly.
    let scale = f64::from_bits(largest.min(f64::MAX).to_bits() & f64::INFINITY.to_bits());
    scale * values.iter().fold(0.0, |sum, value| sum + (value / scale).powi(2)).sqrt()
}

/// `c += alpha a b`, for packed column-major matrices of `m` by `n`, `m` by `k` and `k` by `n`.
pub fn multiply_add([m, n, k]: [usize; 3], alpha: f64, a: &[f64], b: &[f64], c: &mut [f64]) {
    assert_eq!([a.len(), b.len(), c.len()], [m * k, k * n, m * n]);
    let (a, b, c) = (a.as_ptr(), b.as_ptr(), c.as_mut_ptr());
    let (tall, deep) = (m as isize, k as isize);
    // SAFETY: the slices hold exactly the elements that these shapes and strides reach.
    unsafe { matrixmultiply::dgemm(m, k, n, alpha, a, 1, tall, b, 1, deep, 1.0, c, 1, tall) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_norm_survives_extreme_magnitudes() {
        for scale in [0.0, 1.0, 2f64.powi(-900), 2f64.powi(900), f64::INFINITY] {
            assert_eq!(norm(&[3.0 * scale, -4.0 * scale]), 5.0 * scale);
        }
        assert!(norm(&[1.0, f64::NAN]).is_nan());
    }
}
