//! The matrix product on the host, summed in `f64`, that kernels are held to.

use std::fmt::{self, Display};

use rayon::prelude::*;

/// How many rows of the result one core makes at a time.
const ROWS: usize = 128;

/// The shape of a product. It has `m` rows of `n` elements, and each is a sum of `k` terms.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The rows of A and of the result.
    pub m: usize,
    /// The columns of the result.
    pub n: usize,
    /// The columns of A.
    pub k: usize,
}

impl Shape {
    /// A multiplication and an addition for each term.
    pub fn operations(self) -> usize {
        2 * self.m * self.n * self.k
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} x {} x {}", self.m, self.n, self.k)
    }
}

/// A B, where `a` has `m` rows of `k` elements and `b` has `k` rows of `n`.
pub fn product<T: Copy + Into<f64>>(a: &[T], b: &[T], shape: Shape) -> Vec<f64> {
    strided(a, b, shape, (shape.n, 1))
}

/// A Bᵀ, where `a` has `m` rows of `k` elements and `b` has `n` rows of `k`.
pub fn product_with_transpose<T: Copy + Into<f64>>(a: &[T], b: &[T], shape: Shape) -> Vec<f64> {
    strided(a, b, shape, (1, shape.k))
}

/// The right factor's element in row `i` and column `j` is `b[i * down + j * across]`.
fn strided<T: Copy + Into<f64>>(
    a: &[T],
    b: &[T],
    Shape { m, n, k }: Shape,
    (down, across): (usize, usize),
) -> Vec<f64> {
    assert!(a.len() == m * k && b.len() == k * n);
    let [a, b] = [a, b].map(|factor| Vec::from_iter(factor.iter().map(|&value| value.into())));
    let mut c = vec![0.0; m * n];
    c.par_chunks_mut(ROWS * n).zip(a.par_chunks(ROWS * k)).for_each(|(c, a)| {
        let (rows, a, b, c) = (c.len() / n, a.as_ptr(), b.as_ptr(), c.as_mut_ptr());
        let [down, across, row_of_a, row_of_c] = [down, across, k, n].map(usize::cast_signed);
        // SAFETY: the chunks are whole rows of A and C, and `b` has `k * n` elements.
        unsafe {
            matrixmultiply::dgemm(
                rows, k, n, 1.0, a, row_of_a, 1, b, down, across, 0.0, c, row_of_c, 1,
            );
        }
    });
    c
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_layouts_of_b_give_the_product_worked_by_hand() {
        let (a, shape) = ([1.0, 2.0, 3.0, 4.0], Shape { m: 2, n: 3, k: 2 });
        let expected = [21.0, 24.0, 27.0, 47.0, 54.0, 61.0];
        assert_eq!(product(&a, &[5.0, 6.0, 7.0, 8.0, 9.0, 10.0], shape), expected);
        assert_eq!(product_with_transpose(&a, &[5.0, 8.0, 6.0, 9.0, 7.0, 10.0], shape), expected);
    }
}
