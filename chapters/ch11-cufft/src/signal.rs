//! f(x) = cos 2x + sin 3x, sampled at n points of its period, and its spectrum.

use std::f64::consts::TAU;

use algorithms::fft::Complex;
use anyhow::Result;
use common::{Lab, Real, Sizes, Table, Tolerance, cell};

/// Three waves need more than six points.
const MIN_POINTS: usize = 7;
const MAX_POINTS: usize = 1 << 20;

/// A longer table shows only its beginning.
const MAX_ROWS: usize = 16;

pub fn size(lab: &Lab, default: usize) -> Result<usize> {
    lab.size_at_least(MIN_POINTS, Sizes { gpu: default, emulator: default, max: MAX_POINTS })
}

pub fn f(x: f64) -> f64 {
    (2.0 * x).cos() + (3.0 * x).sin()
}

pub fn sample<T: Real>(n: usize, f: fn(f64) -> f64) -> impl Iterator<Item = T> {
    (0..n).map(move |i| T::of(f(TAU * i as f64 / n as f64)))
}

/// The same values, with imaginary parts of zero.
pub fn complex<T: Real>(reals: impl IntoIterator<Item = T>) -> Vec<Complex<T>> {
    reals.into_iter().map(|re| [re, T::zero()]).collect()
}

pub fn rounding<T: Real>() -> f64 {
    T::choose(1e-5, 1e-13)
}

/// Divides by n, which cuFFT does in neither direction.
pub fn normalise<T: Real>(values: &[Complex<T>], n: usize) -> Vec<Complex<T>> {
    values.iter().map(|value| value.map(|part| part / T::of(n as f64))).collect()
}

/// Prints columns of figures beside their labels. Rounding errors show as 0, and never as -0.
pub fn show<T: Real>(headings: [&str; 3], rows: impl Iterator<Item = (isize, [T; 2])>) {
    let tidy = |x: T| cell((x.into() * 1e4).round() / 1e4 + 0.0, 4);
    let mut table = Table::new(headings);
    for (label, [a, b]) in rows.take(MAX_ROWS) {
        table.row([label.to_string(), tidy(a), tidy(b)]);
    }
    println!("{}\n{table}", T::NAME);
}

/// Shows and checks f's whole spectrum on `n` points, or the half with no negative wavenumbers.
pub fn check_spectrum<T: Real>(lab: &mut Lab, spectrum: &[Complex<T>], n: usize) {
    let is_negative = |i: usize| spectrum.len() == n && 2 * i >= n;
    let wavenumber = |i: usize| i as isize - if is_negative(i) { n as isize } else { 0 };
    let amplitude = |k| match k {
        2 | -2 => [0.5, 0.0],
        3 => [0.0, -0.5],
        -3 => [0.0, 0.5],
        _ => [0.0, 0.0],
    };
    let (wavenumbers, got) = ((0..spectrum.len()).map(wavenumber), normalise(spectrum, n));
    show(["wavenumber", "real", "imaginary"], wavenumbers.clone().zip(got.iter().copied()));

    let expected = wavenumbers.flat_map(amplitude).map(T::of);
    let rounding = Tolerance::Absolute(rounding::<T>());
    lab.check_all_close(
        format!("the {} spectrum", T::NAME),
        got.as_flattened(),
        expected,
        rounding,
    );
}
