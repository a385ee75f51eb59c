//! Random inputs, which are the same on every run, and the way between `f32` and `bf16`.

use half::bf16;
use rand::distr::Distribution;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rayon::prelude::*;

/// How many values one generator makes. It is fixed, so the values are the same on any number of cores.
const CHUNK: usize = 1 << 16;

/// `len` normally distributed numbers, with a mean of 0 and a standard deviation of 1.
pub fn normal(seed: u32, len: usize) -> Vec<f32> {
    sample(u64::from(seed) << 32, len, StandardNormal)
}

/// `len` values from any `distribution`. The length serves as the seed.
pub fn random<T>(len: usize, distribution: impl Distribution<T> + Sync) -> Vec<T>
where
    T: Clone + Default + Send,
{
    sample(len as u64, len, distribution)
}

/// Fills the chunks on all cores, each from a generator with the next seed.
fn sample<T>(first_seed: u64, len: usize, distribution: impl Distribution<T> + Sync) -> Vec<T>
where
    T: Clone + Default + Send,
{
    let mut values = vec![T::default(); len];
    values.par_chunks_mut(CHUNK).enumerate().for_each(|(index, chunk)| {
        let mut generator = SmallRng::seed_from_u64(first_seed + index as u64);
        chunk.fill_with(|| generator.sample(&distribution));
    });
    values
}

/// Each value, rounded to the nearest `bf16`.
pub fn narrow(values: &[f32]) -> Vec<bf16> {
    values.par_iter().map(|&value| bf16::from_f32(value)).collect()
}

/// The same values as `f32`s, which hold them exactly.
pub fn widen(values: &[bf16]) -> Vec<f32> {
    values.par_iter().map(|value| value.to_f32()).collect()
}
