use std::f32::consts::TAU;

use cudarc::cufft::sys::float2;
use cudarc::driver::CudaSlice;

use crate::prelude::*;

pub fn differentiate(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([2, 3]) {
        let waves = t.random::<f32>(2 * n)?;
        t.launch(cover(n, 256), &[&waves, &n])?;
        let k = |j| if 2 * j == n { 0.0 } else { wavenumber(j, n) };
        let turned = |j| [-k(j) * waves[2 * j + 1], k(j) * waves[2 * j]];
        t.expect("waves, as pairs of floats", &waves, (0..n).flat_map(turned))?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}

type Transform = fn(&Lab, &CudaSlice<f32>, usize) -> Result<CudaSlice<float2>>;

pub fn one_plan(t: &mut Trial, answer: Transform) -> Result<()> {
    t.lab.require_library("cufft")?;
    for (n, count) in [(7, 1), (18, 25), (9, 4), (2, 3)] {
        let signals = t.random::<f32>(n * count)?;
        let spectra = t.observe(|lab| answer(lab, &signals.dev, n))?;
        let spectra = t.lab.stream().clone_dtoh(&spectra)?;
        let got: Vec<f32> = spectra.iter().flat_map(|wave| [wave.x, wave.y]).collect();

        let wave = |signal: &[f32], k: usize| {
            let angle = |j: usize| -TAU * (j * k % n) as f32 / n as f32;
            [f32::cos, f32::sin].map(|part| (0..n).map(|j| signal[j] * part(angle(j))).sum())
        };
        let spectrum = |signal| (0..=n / 2).flat_map(move |k| wave(signal, k));
        t.expect("spectra, as pairs of floats", &got, signals.chunks(n).flat_map(spectrum))?;
        t.called("cuFFT")?;
        t.budget(Cost::LibraryCalls("cuFFT"), 1)?;
    }
    Ok(())
}
