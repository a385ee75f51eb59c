//! Batches of Fourier transforms in one to three dimensions, unnormalised, laid out as in cuFFT.

use std::sync::Arc;

use engine::Fault;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection, FftPlannerScalar};

use super::{Array, Axis, Element, pieces};
use crate::runtime::CheckedMemory;

/// The transforms of a batch are done in groups of about this many points.
const GROUP_POINTS: usize = 1 << 16;
/// The most copies of a group's points that are held at once.
const COPIES: usize = 3;

/// What goes in and what comes out. Beside real data, half of the spectrum is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ComplexToComplex,
    RealToComplex,
    ComplexToReal,
}

/// One side of the advanced data layout, counted in that side's real or complex elements.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The stored size of each dimension, fastest first.
    pub embedding: Vec<usize>,
    pub stride: i64,
    /// From one transform of the batch to the next.
    pub distance: i64,
}

/// What a plan transforms.
#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: Kind,
    pub element: Element,
    /// The logical size of each dimension, fastest first.
    pub sizes: Vec<usize>,
    pub batch: usize,
    /// The input's and the output's, unless both are packed.
    pub layouts: Option<[Layout; 2]>,
}

impl Problem {
    /// About the host memory that a plan's tables take.
    pub fn table_bytes(&self) -> usize {
        // An awkward size is done as a convolution up to four times as long, with two tables.
        let tables = |size: usize| if size.is_power_of_two() { 2 * size } else { 10 * size };
        2 * self.sizes.iter().copied().map(tables).sum::<usize>() * size_of::<Complex64>()
    }

    pub fn points(&self) -> usize {
        self.sizes.iter().product()
    }

    /// The complex values in one row of the spectrum.
    fn spectrum_width(&self) -> usize {
        if self.kind == Kind::ComplexToComplex { self.sizes[0] } else { self.sizes[0] / 2 + 1 }
    }

    /// The input (side 0) or the output (side 1), with a complex value as two reals.
    fn array(&self, side: usize, address: u64, in_place: bool) -> Array {
        let is_real = self.kind == [Kind::RealToComplex, Kind::ComplexToReal][side];
        let mut sizes = self.sizes.clone();
        if !is_real {
            sizes[0] = self.spectrum_width();
        }
        let layout = self.layouts.as_ref().map(|layouts| layouts[side].clone());
        let layout = layout.unwrap_or_else(|| {
            let mut embedding = sizes.clone();
            if is_real && in_place {
                embedding[0] = 2 * self.spectrum_width();
            }
            Layout { distance: embedding.iter().product::<usize>() as i64, stride: 1, embedding }
        });

        let parts = if is_real { 1 } else { 2 };
        let mut axes = vec![Axis { len: parts as usize, step: 1 }];
        let mut step = layout.stride.wrapping_mul(parts);
        for (&len, &stored) in sizes.iter().zip(&layout.embedding) {
            axes.push(Axis { len, step });
            step = step.wrapping_mul(stored as i64);
        }
        axes.push(Axis { len: self.batch, step: layout.distance.wrapping_mul(parts) });
        Array { address, element: self.element, axes }
    }
}

/// A problem, and the one-dimensional transforms that solve it.
pub struct Plan {
    pub problem: Problem,
    forward: Vec<Arc<dyn Fft<f64>>>,
    inverse: Vec<Arc<dyn Fft<f64>>>,
}

impl Plan {
    pub fn new(problem: Problem) -> Self {
        let mut planner = FftPlannerScalar::new();
        let [forward, inverse] = [FftDirection::Forward, FftDirection::Inverse].map(|direction| {
            problem.sizes.iter().map(|&size| planner.plan_fft(size, direction)).collect()
        });
        Self { problem, forward, inverse }
    }

    /// About the host memory that [`run`](Self::run) takes.
    pub fn host_bytes(&self) -> usize {
        let ffts = self.forward.iter().chain(&self.inverse);
        let scratch = ffts.map(|fft| fft.get_inplace_scratch_len()).max().unwrap_or(0);
        (COPIES * self.problem.points().max(GROUP_POINTS) + scratch) * size_of::<Complex64>()
    }

    /// Transforms `input` to `output`, which may be the same address.
    pub fn run(
        &self,
        memory: &mut CheckedMemory,
        [input, output]: [u64; 2],
        forward: bool,
    ) -> Result<(), Fault> {
        let (problem, in_place) = (&self.problem, input == output);
        let (input, output) =
            (problem.array(0, input, in_place), problem.array(1, output, in_place));
        for group in pieces(problem.batch, (GROUP_POINTS / problem.points()).max(1)) {
            let group = [group];
            let values = self.transform(input.part(&group).load(memory)?, forward);
            // cuFFT may use the input of such a transform as scratch space.
            if problem.kind == Kind::ComplexToReal && !in_place {
                let spoilt = input.part(&group);
                spoilt.store(memory, &vec![f64::NAN; spoilt.len()])?;
            }
            output.part(&group).store(memory, &values)?;
        }
        Ok(())
    }

    fn transform(&self, values: Vec<f64>, forward: bool) -> Vec<f64> {
        let ffts = if forward { &self.forward } else { &self.inverse };
        let (row_fft, outer) = (&*ffts[0], &ffts[1..]);
        let (size, width) = (row_fft.len(), self.problem.spectrum_width());
        let pairs = values.as_chunks().0.iter().map(|&[re, im]| Complex64::new(re, im));

        let mut data: Vec<_> = match self.problem.kind {
            Kind::RealToComplex => values.iter().map(Complex64::from).collect(),
            _ => pairs.collect(),
        };
        drop(values);
        if self.problem.kind == Kind::ComplexToReal {
            transform_columns(&mut data, width, outer);
            let mut rows = complete_rows(&data, width, size);
            row_fft.process(&mut rows);
            return rows.iter().map(|value| value.re).collect();
        }
        row_fft.process(&mut data);
        if width < size {
            data = data.chunks_exact(size).map(|row| &row[..width]).collect::<Vec<_>>().concat();
        }
        transform_columns(&mut data, width, outer);
        data.iter().map(|value| [value.re, value.im]).collect::<Vec<_>>().into_flattened()
    }
}

/// Transforms along each slower dimension in turn, given that rows are `width` long.
fn transform_columns(data: &mut [Complex64], mut width: usize, ffts: &[Arc<dyn Fft<f64>>]) {
    for fft in ffts {
        let mut columns = vec![Complex64::ZERO; width * fft.len()];
        for plane in data.chunks_exact_mut(columns.len()) {
            transpose::transpose(plane, &mut columns, width, fft.len());
            fft.process(&mut columns);
            transpose::transpose(&columns, plane, fft.len(), width);
        }
        width *= fft.len();
    }
}

/// Extends rows of `width` values to `size`, by the symmetry of a real signal's spectrum.
fn complete_rows(halves: &[Complex64], width: usize, size: usize) -> Vec<Complex64> {
    let mut rows = Vec::with_capacity(halves.len() / width * size);
    for half in halves.chunks_exact(width) {
        rows.extend_from_slice(half);
        rows.extend(half[1..size - width + 1].iter().rev().map(Complex64::conj));
    }
    rows
}
