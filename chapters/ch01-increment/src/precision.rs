//! One C++ template and one generic Rust function serve both precisions.
//!
//! `cargo run -p ch01-increment -- precision --precision f64`

use anyhow::Result;
use common::{Lab, Real, cover};
use kernels::ch01::PRECISION;

const N: usize = 1000;
const BLOCK: usize = 256;

/// 2^-30. Next to 1, an `f32` resolves 2^-23 and an `f64` 2^-52.
const TINY: f64 = 1.0 / (1 << 30) as f64;

fn increment<T: Real>(lab: &Lab, a_host: &[T], b: T) -> Result<Vec<T>> {
    let stream = lab.stream();
    // This is `increment_f32` or `increment_f64`.
    let kernel = lab.kernel_for::<T>(PRECISION, "increment")?;
    let n = a_host.len();
    let mut a_dev = stream.clone_htod(a_host)?;
    // SAFETY: the kernel is the one for `T`, and `a_dev` has `n` elements.
    unsafe { kernel.on(&stream).arg(&mut a_dev).arg(&n).arg(&b).launch(cover(n, BLOCK)) }?;
    Ok(stream.clone_dtoh(&a_dev)?)
}

fn check<T: Real>(lab: &mut Lab, one_plus_tiny: T) -> Result<()> {
    let sums = increment(lab, &[T::one(); N], T::of(TINY))?;
    println!("{}: 1 + 2^-30 = {:.12}", T::NAME, sums[0]);
    lab.check_all(format!("{} ones + 2^-30", T::NAME), &sums, [one_plus_tiny; N]);

    // In `f32` a kernel that did nothing would get this far, so add something that shows.
    let ramp: Vec<T> = (0..N).map(|i| T::of(i as f64)).collect();
    let sums = increment(lab, &ramp, T::of(0.1))?;
    lab.check_all(format!("{} ramp + 0.1", T::NAME), &sums, ramp.iter().map(|&x| x + T::of(0.1)));
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.in_each_precision(|lab| check(lab, 1_f32), |lab| check(lab, 1.0 + TINY))
}
