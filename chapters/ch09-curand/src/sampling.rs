//! Random numbers in either precision, and a picture of how an estimate converges.

use std::iter::successors;

use algorithms::Number;
use anyhow::Result;
use common::{Lab, Real};
use cudarc::curand::CudaRng;
use cudarc::driver::CudaSlice;
use figures::{Axis, Plot};

pub const BOOK_SEED: u64 = 1234;
pub const MAX_SAMPLES: usize = 1 << 28;

/// An estimate passes within this many standard errors. By chance, fewer than one in a million
/// is further out.
pub const SIGMAS: f64 = 5.0;

/// A type that cuRAND can draw and a `Reduction` can add.
pub trait Sample: Real + Number {
    fn fill_uniform(rng: &CudaRng, values: &mut CudaSlice<Self>) -> Result<()>;
    fn fill_normal(rng: &CudaRng, values: &mut CudaSlice<Self>) -> Result<()>;
}

macro_rules! samples {
    ($($real:ty)*) => {$(
        impl Sample for $real {
            fn fill_uniform(rng: &CudaRng, values: &mut CudaSlice<Self>) -> Result<()> {
                Ok(rng.fill_with_uniform(values)?)
            }

            fn fill_normal(rng: &CudaRng, values: &mut CudaSlice<Self>) -> Result<()> {
                Ok(rng.fill_with_normal(values, 0.0, 1.0)?)
            }
        }
    )*};
}

samples!(f32 f64);

pub fn seed(lab: &Lab) -> Result<u64> {
    Ok(lab.parsed_option("seed")?.unwrap_or(BOOK_SEED))
}

/// The first `n` numbers of the seed's sequence, uniform in (0, 1].
pub fn uniforms<T: Sample>(lab: &Lab, seed: u64, n: usize) -> Result<CudaSlice<T>> {
    let mut values = lab.stream().alloc_zeros(n)?;
    T::fill_uniform(&CudaRng::new(seed, lab.stream())?, &mut values)?;
    Ok(values)
}

/// At least `n` standard normal numbers. cuRAND makes them in pairs, and refuses an odd count.
pub fn normals<T: Sample>(lab: &Lab, seed: u64, n: usize) -> Result<CudaSlice<T>> {
    let mut values = lab.stream().alloc_zeros(n.next_multiple_of(2))?;
    T::fill_normal(&CudaRng::new(seed, lab.stream())?, &mut values)?;
    Ok(values)
}

/// Under `--out`, plots `error(count)` for counts up to `n`, beside the standard error of samples
/// that have this `deviation`.
pub fn plot_convergence(
    lab: &Lab,
    name: &str,
    n: usize,
    deviation: f64,
    mut error: impl FnMut(usize) -> Result<f64>,
) -> Result<()> {
    let Some(path) = lab.out_file(&format!("{name}.svg"))? else { return Ok(()) };
    let counts = || successors(Some(n), |&count| (count > 10).then_some(count * 2 / 3));
    let errors = counts().map(|count| Ok((count as f64, error(count)?.abs())));
    let expected = counts().map(|count| (count as f64, deviation / (count as f64).sqrt()));

    Plot::new(name, Axis::log("samples"), Axis::log("error"))
        .line("this run", errors.collect::<Result<Vec<_>>>()?)
        .line("standard error", expected)
        .save_svg(&path)
}
