//! A blur of growing radius, with a square of weights and as two passes of one line each.
//!
//! `cargo run --release -p ch17-convolution -- separable`

use std::sync::Arc;

use anyhow::{Result, ensure};
use common::{Bytes, Lab, Sizes, Table, cell, cover};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch17::SEPARABLE;

use crate::plane::{Plane, rounding};

/// The kernels' constant of the same name.
const MAX_RADIUS: usize = 15;

/// A bell of 2 × `radius` + 1 weights that add up to 1: a row of Pascal's triangle, scaled.
pub fn bell(radius: usize) -> Vec<f32> {
    let mut line = vec![1.0];
    for _ in 0..2 * radius {
        let padded = [&[0.0], &line[..], &[0.0]].concat();
        line = padded.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect();
    }
    line
}

/// The weights that do in one pass what `line` does across and then down.
pub fn square_of(line: &[f32]) -> Vec<f32> {
    line.iter().flat_map(|down| line.iter().map(move |across| down * across)).collect()
}

/// A separable filter for planes of one size.
struct Separable {
    square: CudaFunction,
    across: CudaFunction,
    down: CudaFunction,
    size: (usize, usize),
    radius: usize,
}

impl Separable {
    fn new(stream: &Arc<CudaStream>, line: &[f32], size: (usize, usize)) -> Result<Self> {
        let radius = line.len() / 2;
        ensure!(radius <= MAX_RADIUS, "the kernels take a radius of at most {MAX_RADIUS}");
        ensure!(size.0 * size.1 < 1 << 31, "the kernels take fewer than 2^31 pixels");
        let module = stream.context().load_module(Ptx::from_src(SEPARABLE.ptx()?))?;
        for (name, weights) in [("LINE", line), ("SQUARE", &square_of(line))] {
            let bytes: &[u8] = bytemuck::cast_slice(weights);
            stream.memcpy_htod(bytes, &mut module.get_global(name, stream)?)?;
        }
        let load = |name| module.load_function(name);
        let (square, across, down) = (load("square")?, load("across")?, load("down")?);
        Ok(Self { square, across, down, size, radius })
    }

    /// Queues one of the three kernels.
    fn pass(
        &self,
        kernel: &CudaFunction,
        input: &CudaSlice<f32>,
        output: &mut CudaSlice<f32>,
    ) -> Result<()> {
        assert_eq!([input.len(), output.len()], [self.size.0 * self.size.1; 2]);
        let [width, height, radius] = [self.size.0, self.size.1, self.radius].map(|n| n as i32);
        let mut launch = input.stream().launch_builder(kernel);
        launch.arg(input).arg(output).arg(&width).arg(&height).arg(&radius);
        // SAFETY: both buffers have `width * height` pixels. Loads are clamped, and stores guarded.
        unsafe { launch.launch(cover(self.size, (32, 8))) }?;
        Ok(())
    }

    /// Queues the pass across, whose result `between` holds for the pass down.
    fn two_passes(
        &self,
        input: &CudaSlice<f32>,
        between: &mut CudaSlice<f32>,
        output: &mut CudaSlice<f32>,
    ) -> Result<()> {
        self.pass(&self.across, input, between)?;
        self.pass(&self.down, between, output)
    }
}

/// Checks both ways, and gives the milliseconds of each.
fn compare(lab: &mut Lab, line: &[f32], plane: &Plane) -> Result<[Option<f64>; 2]> {
    let (stream, size) = (lab.stream(), (plane.width, plane.height));
    let filter = Separable::new(&stream, line, size)?;
    let expected = plane.filtered(line, line.len()).filtered(line, 1).pixels;
    let tolerance = rounding(&square_of(line));

    let poisoned = || stream.clone_htod(&vec![f32::NAN; expected.len()]);
    let (input, mut between) = (stream.clone_htod(&plane.pixels)?, poisoned()?);
    let (mut once, mut twice) = (poisoned()?, poisoned()?);
    let square_ms = lab.time(|| filter.pass(&filter.square, &input, &mut once))?.ms();
    let passes_ms = lab.time(|| filter.two_passes(&input, &mut between, &mut twice))?.ms();
    for (name, output) in [("the square", once), ("two passes", twice)] {
        let what = format!("{name} of radius {}, {} x {}", filter.radius, size.0, size.1);
        lab.check_all_close(what, &stream.clone_dtoh(&output)?, &expected, tolerance);
    }
    Ok([square_ms, passes_ms])
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 12 * n * n, device: 16 * n * n });
    let n = lab.size(Sizes { gpu: 4096, emulator: 40, max: 1 << 13 })?;
    // Unlike a bell, these weights show a pass that runs backwards.
    for (width, height) in [(45, 19), (2, 1)] {
        compare(lab, &[0.5, -0.25, 1.0, 0.125, 2.0], &Plane::random(width, height))?;
    }

    let plane = Plane::random(n, n);
    let mut table = Table::new(["radius", "products", "in two passes", "ms", "ms in two passes"]);
    for radius in [1, 3, 7, MAX_RADIUS] {
        let line = bell(radius);
        let counts = [radius, line.len().pow(2), 2 * line.len()].map(|count| count.to_string());
        let times = compare(lab, &line, &plane)?.map(|ms| cell(ms, 3));
        table.row(counts.into_iter().chain(times));
    }
    println!("{n} x {n} f32\n{table}");
    Ok(())
}
