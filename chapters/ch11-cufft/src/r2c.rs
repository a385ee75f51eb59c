//! A real signal's negative wavenumbers mirror its positive ones, so half a spectrum is enough.
//!
//! `cargo run -p ch11-cufft -- fft-r2c`

use algorithms::fft::RealFft;
use anyhow::Result;
use common::{Lab, Real};

use crate::signal;

fn half_spectrum<T: Real>(lab: &mut Lab) -> Result<()> {
    let (stream, n) = (lab.stream(), signal::size(lab, 16)?);
    let fft = RealFft::<T>::new(&stream, &[n])?;

    // The spectrum is a little longer than the signal. NaNs show that the padding is never read.
    let mut padded: Vec<T> = signal::sample(n, signal::f).collect();
    padded.resize(2 * fft.waves(), T::nan());
    let mut data_dev = stream.clone_htod(&padded)?;
    fft.forward_in_place(&mut data_dev)?;

    signal::check_spectrum(lab, stream.clone_dtoh(&data_dev)?.as_chunks().0, n);
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cufft")?;
    lab.in_each_precision(half_spectrum::<f32>, half_spectrum::<f64>)
}
