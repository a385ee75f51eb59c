//! Sums and products of dense vectors and matrices.

use std::cmp::Ordering;
use std::ops::Range;

use engine::{Fault, Format};

use super::{Array, Scalar, pieces};
use crate::runtime::CheckedMemory;

/// The most rows, columns or terms that are worked on at once.
const TILE: usize = 512;

/// The host memory that any of these operations needs, whatever its size.
pub const HOST_BYTES: usize = 5 * TILE * TILE * size_of::<f64>();

/// Some rows, and some columns.
type Tile = [Range<usize>; 2];

fn tiles(matrix: &Array) -> impl Iterator<Item = Tile> {
    let [rows, columns] = [0, 1].map(|axis| matrix.axes[axis].len);
    pieces(columns, TILE)
        .flat_map(move |columns| pieces(rows, TILE).map(move |rows| [rows, columns.clone()]))
}

/// A matrix as it is stored, and whether an operation uses its transpose. A vector is a matrix of
/// one column.
#[derive(Clone)]
pub struct Operand {
    pub stored: Array,
    pub transposed: bool,
}

impl Operand {
    pub fn as_is(stored: Array) -> Self {
        Self { stored, transposed: false }
    }

    /// The columns that the operation sees.
    fn width(&self) -> usize {
        self.stored.axes[usize::from(!self.transposed)].len
    }

    /// One tile of what the operation sees, packed column by column.
    fn load(&self, memory: &mut CheckedMemory, [rows, columns]: Tile) -> Result<Vec<f64>, Fault> {
        if !self.transposed {
            return self.stored.part(&[rows, columns]).load(memory);
        }
        let (height, width) = (rows.len(), columns.len());
        let values = self.stored.part(&[columns, rows]).load(memory)?;
        let mut flipped = vec![0.0; values.len()];
        transpose::transpose(&values, &mut flipped, width, height);
        Ok(flipped)
    }
}

/// `c = alpha a b + beta c`.
#[derive(Clone)]
pub struct Product {
    pub alpha: Scalar,
    pub a: Operand,
    pub b: Operand,
    pub beta: Scalar,
    pub c: Array,
    /// What `a` and `b` are first rounded to, as tensor cores round them.
    pub rounding: Option<Format>,
}

impl Product {
    /// The same product of other matrices.
    pub fn at(&self, addresses: [u64; 3]) -> Self {
        let mut moved = self.clone();
        [moved.a.stored.address, moved.b.stored.address, moved.c.address] = addresses;
        moved
    }

    pub fn run(&self, memory: &mut CheckedMemory) -> Result<(), Fault> {
        let (alpha, beta) = (self.alpha.get(memory)?, self.beta.get(memory)?);
        // With an alpha of zero neither factor is read, if the host can see that it is zero.
        let depth = if matches!(self.alpha, Scalar::Host(0.0)) { 0 } else { self.a.width() };
        for tile in tiles(&self.c) {
            let (part, [rows, columns]) = (self.c.part(&tile), tile);
            let mut c = part.load_scaled(memory, beta)?;
            for terms in pieces(depth, TILE) {
                let mut a = self.a.load(memory, [rows.clone(), terms.clone()])?;
                let mut b = self.b.load(memory, [terms.clone(), columns.clone()])?;
                round(self.rounding, a.iter_mut().chain(&mut b));
                multiply_add([rows.len(), columns.len(), terms.len()], alpha, &a, &b, &mut c);
            }
            part.store(memory, &c)?;
        }
        Ok(())
    }
}

/// Stores the sum of `terms`, each times its factor. One whose factor is zero is not read.
pub fn add(
    memory: &mut CheckedMemory,
    terms: &[(Scalar, Operand)],
    sum: &Array,
) -> Result<(), Fault> {
    for tile in tiles(sum) {
        let part = sum.part(&tile);
        let mut values = part.load_scaled(memory, 0.0)?;
        for (factor, term) in terms {
            let factor = factor.get(memory)?;
            if factor != 0.0 {
                let term = term.load(memory, tile.clone())?;
                values.iter_mut().zip(term).for_each(|(value, term)| *value += factor * term);
            }
        }
        part.store(memory, &values)?;
    }
    Ok(())
}

/// Stores `function` of each element of `x` in `y`.
pub fn map(
    memory: &mut CheckedMemory,
    x: &Array,
    y: &Array,
    function: impl Fn(f64) -> f64,
) -> Result<(), Fault> {
    tiles(y).try_for_each(|tile| {
        let values: Vec<_> = x.part(&tile).load(memory)?.into_iter().map(&function).collect();
        y.part(&tile).store(memory, &values)
    })
}

/// Replaces each element of `x` and its partner in `y` by `function` of the two.
pub fn mix(
    memory: &mut CheckedMemory,
    x: &Array,
    y: &Array,
    function: &dyn Fn(f64, f64) -> (f64, f64),
) -> Result<(), Fault> {
    for tile in tiles(x) {
        let (x, y) = (x.part(&tile), y.part(&tile));
        let (mut xs, mut ys) = (x.load(memory)?, y.load(memory)?);
        xs.iter_mut().zip(&mut ys).for_each(|(x, y)| (*x, *y) = function(*x, *y));
        x.store(memory, &xs)?;
        y.store(memory, &ys)?;
    }
    Ok(())
}

/// Makes one number of whole vectors.
pub enum Reduction {
    SumOfMagnitudes(Array),
    Norm(Array),
    Dot(Array, Array),
    /// The place, from 1, of the first element whose magnitude is the greatest, or the least.
    Extreme(Array, Ordering),
}

impl Reduction {
    pub fn run(&self, memory: &mut CheckedMemory) -> Result<f64, Fault> {
        let (Self::SumOfMagnitudes(x) | Self::Norm(x) | Self::Dot(x, _) | Self::Extreme(x, _)) =
            self;
        let mut best = f64::NAN;
        tiles(x).try_fold(0.0, |mut so_far, tile| {
            let x = x.part(&tile).load(memory)?;
            Ok(match self {
                Self::SumOfMagnitudes(_) => so_far + x.iter().map(|x| x.abs()).sum::<f64>(),
                Self::Norm(_) => norm(&[so_far, norm(&x)]),
                Self::Dot(_, y) => so_far + dot(&x, &y.part(&tile).load(memory)?),
                &Self::Extreme(_, better) => {
                    for (x, place) in x.iter().zip(tile[0].start + 1..) {
                        if place == 1 || x.abs().partial_cmp(&best) == Some(better) {
                            (best, so_far) = (x.abs(), place as f64);
                        }
                    }
                    so_far
                }
            })
        })
    }
}

pub(super) fn round<'a>(format: Option<Format>, values: impl Iterator<Item = &'a mut f64>) {
    if let Some(format) = format {
        values.for_each(|value| *value = format.value(format.nearest(*value)));
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

/// The Euclidean norm, scaled so that the squares neither overflow nor vanish.
fn norm(values: &[f64]) -> f64 {
    let largest = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    // A power of two scales exactly.
    let scale = f64::from_bits(largest.min(f64::MAX).to_bits() & f64::INFINITY.to_bits());
    scale * values.iter().fold(0.0, |sum, value| sum + (value / scale).powi(2)).sqrt()
}

/// `c += alpha a b`, for packed column-major matrices of `m` by `n`, `m` by `k` and `k` by `n`.
pub(super) fn multiply_add([m, n, k]: [usize; 3], alpha: f64, a: &[f64], b: &[f64], c: &mut [f64]) {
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
