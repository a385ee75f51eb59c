//! Tensor contractions, done as batches of matrix products.

use std::collections::BTreeMap;

use engine::{Fault, Format};

use super::blas::{multiply_add, round};
use super::{Array, Axis};
use crate::runtime::CheckedMemory;

/// An array with a label, its mode, on each axis.
#[derive(Clone, PartialEq, Eq)]
pub struct Tensor {
    pub array: Array,
    pub modes: Vec<i32>,
}

impl Tensor {
    fn labelled_axes(&self) -> impl Iterator<Item = (i32, Axis)> {
        self.modes.iter().copied().zip(self.array.axes.iter().copied())
    }

    /// The distance between neighbours along `mode`. A mode that it lacks or that has one element
    /// is repeated, and one that it has twice runs along a diagonal.
    fn step(&self, mode: i32) -> i64 {
        let axes = self.labelled_axes().filter(|&(ours, axis)| ours == mode && axis.len > 1);
        axes.fold(0, |step, (_, axis)| step.wrapping_add(axis.step))
    }
}

/// `d = alpha a b + beta c`, summed over the modes that `c` lacks. `d` is laid out like `c`.
#[derive(Clone)]
pub struct Contraction {
    /// The axes of A, B and C, in the order that makes each a batch of matrices once it is loaded.
    pub arrays: [Array; 3],
    /// The rows, columns and terms of each product.
    shape: [usize; 3],
    /// What the factors are rounded to first.
    rounding: Option<Format>,
}

impl Contraction {
    /// Fails if a mode's extents disagree, or if `c` has a mode twice or one that no factor has.
    pub fn new(tensors: &[Tensor; 3], rounding: Option<Format>) -> Result<Self, String> {
        let unequal = |mode: i32, one: usize, other: usize| {
            format!("mode {mode} has the extents {one} and {other}, but must have one extent")
        };
        let [a, b, c] = tensors;
        let mut extents = BTreeMap::new();
        for (mode, axis) in a.labelled_axes().chain(b.labelled_axes()) {
            let extent = extents.entry(mode).or_insert(axis.len);
            if *extent != axis.len && axis.len.min(*extent) > 1 {
                return Err(unequal(mode, *extent, axis.len));
            }
            *extent = axis.len.max(*extent);
        }

        // Each mode of the result is claimed once, and those that are left over are summed.
        let (mut rows, mut columns, mut batch) = (Vec::new(), Vec::new(), Vec::new());
        for (mode, axis) in c.labelled_axes() {
            let group = match [a, b].map(|factor| factor.modes.contains(&mode)) {
                [true, false] => &mut rows,
                [false, _] => &mut columns,
                [true, true] => &mut batch,
            };
            match extents.remove(&mode) {
                Some(extent) if extent == axis.len => group.push((mode, extent)),
                Some(extent) => return Err(unequal(mode, extent, axis.len)),
                None => return Err(format!("C has mode {mode} twice, but must have it once")),
            }
        }
        let terms = Vec::from_iter(extents);

        let arrange = |tensor: &Tensor, faster: &[(i32, usize)], slower: &[(i32, usize)]| {
            let modes = faster.iter().chain(slower).chain(&batch);
            let axes = modes.map(|&(mode, len)| Axis { len, step: tensor.step(mode) }).collect();
            Array { axes, ..tensor.array }
        };
        let count = |modes: &Vec<(i32, usize)>| {
            modes.iter().fold(1, |count: usize, &(_, len)| count.saturating_mul(len))
        };
        Ok(Self {
            arrays: [
                arrange(a, &rows, &terms),
                arrange(b, &terms, &columns),
                arrange(c, &rows, &columns),
            ],
            shape: [&rows, &columns, &terms].map(count),
            rounding,
        })
    }

    /// The host memory that [`run`](Self::run) takes.
    pub fn host_bytes(&self) -> usize {
        self.arrays.iter().map(Array::loaded_bytes).fold(0, usize::saturating_add)
    }

    pub fn run(
        &self,
        memory: &mut CheckedMemory,
        [alpha, beta]: [f64; 2],
        [a_address, b_address, c_address, d_address]: [u64; 4],
    ) -> Result<(), Fault> {
        let ([a, b, c], [m, n, k]) = (&self.arrays, self.shape);
        let mut d = c.at(c_address).load_scaled(memory, beta)?;
        if alpha != 0.0 {
            let (mut a, mut b) = (a.at(a_address).load(memory)?, b.at(b_address).load(memory)?);
            round(self.rounding, a.iter_mut().chain(&mut b));
            for ((a, b), d) in a.chunks(m * k).zip(b.chunks(k * n)).zip(d.chunks_mut(m * n)) {
                multiply_add(self.shape, alpha, a, b, d);
            }
        }
        c.at(d_address).store(memory, &d)
    }
}
