//! Attention on the host in `f64`, and how far a kernel may be from it.

use common::Lab;
use cudarc::driver::DeviceRepr;
use rayon::prelude::*;
use tensors::bf16;

use crate::inputs::{Inputs, Shape, WIDTH};

/// Causal attention, straight from its definition.
fn attention(length: usize, q: &[bf16], k: &[bf16], v: &[bf16]) -> Vec<f32> {
    let widen = |array: &[bf16]| Vec::from_iter(array.iter().map(|element| element.to_f64()));
    let [q, k, v] = [q, k, v].map(widen);
    let attend = |(row, query): (usize, &[f64])| {
        let visible = (row - row % length) * WIDTH..(row + 1) * WIDTH;
        let dot = |key: &[f64]| query.iter().zip(key).map(|(q, k)| q * k).sum::<f64>();
        let scores = k[visible.clone()].chunks(WIDTH).map(|key| dot(key) / (WIDTH as f64).sqrt());
        let scores = Vec::from_iter(scores);
        let maximum = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);

        let (mut total, mut sums) = (0.0, [0.0; WIDTH]);
        for (score, value) in scores.iter().zip(v[visible].chunks(WIDTH)) {
            let weight = (score - maximum).exp();
            total += weight;
            sums.iter_mut().zip(value).for_each(|(sum, element)| *sum += weight * element);
        }
        sums.map(|sum| (sum / total) as f32)
    };
    q.par_chunks(WIDTH).enumerate().flat_map_iter(attend).collect()
}

/// The type of a kernel's output.
pub trait Output: DeviceRepr + Copy + Into<f32> + Sync {
    const NAN: Self;
    /// The most that rounding to this type changes a number, as a fraction of it.
    const ROUNDING: f32;
}

impl Output for f32 {
    const NAN: Self = f32::NAN;
    const ROUNDING: f32 = f32::EPSILON / 2.0;
}

impl Output for bf16 {
    const NAN: Self = bf16::NAN;
    const ROUNDING: f32 = 1.0 / 256.0;
}

/// Scores are summed in `f32`. One near 200 is then off by up to about this much, and its weight is
/// off by the same fraction.
const ERROR_OF_SCORES: f32 = 1e-4;

pub struct Expected {
    pub shape: Shape,
    pub elements: Vec<f32>,
    /// Attention to the values without their signs. If every weight is off by some fraction, an
    /// element is off by at most that fraction of its size here.
    pub sizes: Vec<f32>,
}

impl Expected {
    pub fn on_host(Inputs { shape, q, k, v }: &Inputs) -> Self {
        let [elements, sizes] = [v, &without_signs(v)].map(|v| attention(shape.length, q, k, v));
        Self { shape: *shape, elements, sizes }
    }

    /// Checks every element, and allows for one rounding of the weights and one of the result.
    pub fn check<T: Output>(&self, lab: &mut Lab, name: &str, got: &[T]) {
        let is_close = |i: usize| {
            let (expected, size) = (self.elements[i], self.sizes[i]);
            let limit = (ERROR_OF_SCORES + T::ROUNDING) * size + T::ROUNDING * expected.abs();
            (got[i].into() - expected).abs() <= limit
        };
        let length = self.shape.length;
        lab.check_eq(format!("the elements from {name}"), got.len(), self.shape.elements());
        let fault_in = |row: usize| (row * WIDTH..(row + 1) * WIDTH).find(|&i| !is_close(i));
        if let Some(i) = (0..got.len() / WIDTH).into_par_iter().find_map_first(fault_in) {
            let (head, row, column) = (i / WIDTH / length, i / WIDTH % length, i % WIDTH);
            let (expected, got): (f32, f32) = (self.elements[i], got[i].into());
            lab.fail(format_args!(
                "{name}, {}: in head {head}, row {row}, column {column}, \
                 expected {expected} but got {got}",
                self.shape
            ));
        }
    }
}

pub fn without_signs(values: &[bf16]) -> Vec<bf16> {
    values.par_iter().map(|&value| if value.is_sign_negative() { -value } else { value }).collect()
}
