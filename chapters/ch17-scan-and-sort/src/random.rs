//! Random inputs of up to a gigabyte, made on all cores.

use rand::distr::Distribution;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

/// How many values one generator makes. It is fixed, so any number of cores gives the same values.
const CHUNK: usize = 1 << 16;

/// `n` values from `distribution`, which are the same on every run.
pub fn random<T>(n: usize, distribution: impl Distribution<T> + Sync) -> Vec<T>
where
    T: Clone + Default + Send,
{
    let mut values = vec![T::default(); n];
    values.par_chunks_mut(CHUNK).enumerate().for_each(|(index, chunk)| {
        let mut generator = SmallRng::seed_from_u64((n + index) as u64);
        chunk.fill_with(|| generator.sample(&distribution));
    });
    values
}
