//! Tensor contractions, done as batches of matrix products.

use super::array::offsets;
use super::blas::multiply_add;
use super::{Array, Axis};
use crate::machine::Fault;
use crate::runtime::Reach;

/// An array with a label, its mode, on each axis.
#[derive(Clone, PartialEq, Eq)]
pub struct Tensor {
    pub array: Array,
    pub modes: Vec<i32>,
}

impl Tensor {
    pub fn extent(&self, mode: i32) -> Option<usize> {
        Some(self.array.axes[self.modes.iter().position(|&ours| ours == mode)?].len)
    }

    /// Where each element lies in packed form, if they are visited with `modes` fastest first.
    fn order(&self, modes: &[&[i32]]) -> Vec<usize> {
        let axis = |mode: &i32| {
            let faster = self.modes.iter().take_while(|&ours| ours != mode).count();
            let step = self.array.axes[..faster].iter().map(|axis| axis.len as i64).product();
            Axis { len: self.array.axes[faster].len, step }
        };
        let axes: Vec<_> = modes.concat().iter().map(axis).collect();
        offsets(&axes).map(|offset| offset as usize).collect()
    }

    /// Its modes that `first` has or lacks, and that `second` has or lacks, as `wanted` says.
    fn shared(&self, first: &Self, second: &Self, wanted: [bool; 2]) -> Vec<i32> {
        let found = |mode| [first, second].map(|other| other.modes.contains(mode));
        self.modes.iter().filter(|mode| found(mode) == wanted).copied().collect()
    }

    fn count(&self, modes: &[i32]) -> usize {
        modes.iter().filter_map(|&mode| self.extent(mode)).product()
    }
}

/// `d = alpha a b + beta c`, summed over the modes that `c` lacks. `d` is laid out like `c`.
///
/// Each mode appears once in each of two or three of the tensors, with the same extent.
#[derive(Clone)]
pub struct Contraction(pub [Tensor; 3]);

impl Contraction {
    pub fn run(
        &self,
        reach: &mut Reach,
        [alpha, beta]: [f64; 2],
        [a_address, b_address, c_address, d_address]: [u64; 4],
    ) -> Result<(), Fault> {
        let [a, b, c] = &self.0;
        let a_values = a.array.at(a_address).load(reach)?;
        let b_values = b.array.at(b_address).load(reach)?;
        let addend = c.array.at(if beta == 0.0 { d_address } else { c_address });
        let mut d_values = addend.load_scaled(reach, beta)?;

        let (rows, columns) = (c.shared(a, b, [true, false]), c.shared(a, b, [false, true]));
        let (summed, batch) = (a.shared(b, c, [true, false]), c.shared(a, b, [true, true]));
        let gather = |values: Vec<f64>, order: Vec<usize>| -> Vec<f64> {
            order.into_iter().map(|at| values[at]).collect()
        };
        let lefts = gather(a_values, a.order(&[&rows, &summed, &batch]));
        let rights = gather(b_values, b.order(&[&summed, &columns, &batch]));

        let [m, n, k] = [c.count(&rows), c.count(&columns), a.count(&summed)];
        let mut products = vec![0.0; d_values.len()];
        let factors = lefts.chunks(m * k).zip(rights.chunks(k * n));
        for ((left, right), product) in factors.zip(products.chunks_mut(m * n)) {
            multiply_add([m, n, k], alpha, left, right, product);
        }
        for (at, product) in c.order(&[&rows, &columns, &batch]).into_iter().zip(products) {
            d_values[at] += product;
        }
        c.array.at(d_address).store(reach, &d_values)
    }
}
