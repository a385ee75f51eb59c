//! Queries, keys and values, on the host and on the device.

use std::fmt::{self, Display};
use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::{CudaSlice, CudaStream};
use tensors::{bf16, narrow, normal};

/// The elements in a query, a key or a value, as in the kernels.
pub const WIDTH: usize = 128;

/// Q, K, V and the output each hold `heads` matrices of `length` rows.
#[derive(Clone, Copy)]
pub struct Shape {
    pub heads: usize,
    pub length: usize,
}

impl Shape {
    pub fn elements(self) -> usize {
        self.heads * self.length * WIDTH
    }

    /// Two products, with a multiplication and an addition for each term, over half of the square.
    pub fn operations(self) -> usize {
        2 * self.elements() * self.length
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "heads x tokens x width: {} x {} x {WIDTH}", self.heads, self.length)
    }
}

pub struct Inputs<Array = Vec<bf16>> {
    pub shape: Shape,
    pub q: Array,
    pub k: Array,
    pub v: Array,
}

pub type DeviceInputs = Inputs<CudaSlice<bf16>>;

impl Inputs {
    pub fn random(shape: Shape) -> Self {
        let [q, k, v] = [1, 2, 3].map(|seed| narrow(&normal(seed, shape.elements())));
        Self { shape, q, k, v }
    }

    /// Two heads of inputs that would show a careless softmax. The second has one key over and over.
    pub fn hard(length: usize) -> Self {
        let shape = Shape { heads: 2, length };
        let [mut q, mut k, v] = [4, 5, 6].map(|seed| normal(seed, shape.elements()));
        for (i, (q, k)) in q.iter_mut().zip(&mut k).enumerate() {
            *k += 1.0;
            *q = match i / WIDTH % 4 {
                0 => *q,
                1 => *q * 48.0, // Scores beyond 100, whose exponentials overflow.
                2 => q.abs() * -20.0, // Scores near -180, whose exponentials are all 0.
                _ => *q * 1e-20, // Scores that are all but 0.
            };
        }
        for row in length + 1..2 * length {
            k.copy_within(length * WIDTH..(length + 1) * WIDTH, row * WIDTH);
        }
        Self { shape, q: narrow(&q), k: narrow(&k), v: narrow(&v) }
    }

    pub fn upload(&self, stream: &Arc<CudaStream>) -> Result<DeviceInputs> {
        let [q, k, v] = [&self.q, &self.k, &self.v].map(|array| stream.clone_htod(array));
        Ok(Inputs { shape: self.shape, q: q?, k: k?, v: v? })
    }
}
