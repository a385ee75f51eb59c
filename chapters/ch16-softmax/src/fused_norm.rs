//! An addition and then an RMS norm, in two kernels and in one.
//!
//! `cargo run --release -p ch16-softmax -- fused-norm`

use anyhow::{Result, ensure};
use common::{Bytes, Comparison, Kernel, Lab, Module, Role, Sizes, Tolerance, shape};
use cudarc::driver::{CudaSlice, CudaStream, LaunchConfig};
use kernels::ch16::FUSED_NORM;
use rayon::prelude::*;
use tensors::normal;

const COLUMNS: usize = 2048;

/// The kernels' constants of the same names.
const QUAD: usize = 4;
const EPSILON: f64 = 1e-5;

struct Kernels {
    add: Kernel,
    norm: Kernel,
    fused: Kernel,
}

/// `change` is added to `state`, and `out` gets the norm of that. `weight` is as long as a row.
struct Buffers {
    state: CudaSlice<f32>,
    change: CudaSlice<f32>,
    weight: CudaSlice<f32>,
    out: CudaSlice<f32>,
}

impl Buffers {
    /// The shape of every launch, and the quads in a row.
    fn layout(&self) -> Result<(LaunchConfig, u32)> {
        let (len, columns) = (self.state.len(), self.weight.len());
        assert!(len.is_multiple_of(columns) && self.change.len() == len && self.out.len() == len);
        ensure!(
            columns.is_multiple_of(QUAD) && columns <= 1024 * QUAD,
            "a block holds up to 1024 whole quads, and so not {columns} columns"
        );
        let quads = columns / QUAD;
        Ok((shape(len / columns, quads.next_multiple_of(32)), quads.try_into()?))
    }
}

impl Kernels {
    fn new(module: &Module) -> Result<Self> {
        let (add, norm) = (module.kernel("add")?, module.kernel("rms_norm")?);
        Ok(Self { add, norm, fused: module.kernel("add_and_rms_norm")? })
    }

    fn apart(&self, stream: &CudaStream, buffers: &mut Buffers) -> Result<()> {
        let (config, quads) = buffers.layout()?;
        let Buffers { state, change, weight, out } = buffers;
        // SAFETY: `layout` has checked the lengths, and gives a block for each row.
        unsafe {
            self.add.on(stream).arg(&mut *state).arg(&*change).arg(&quads).launch(config)?;
            self.norm.on(stream).arg(&*state).arg(&*weight).arg(out).arg(&quads).launch(config)
        }
    }

    fn together(&self, stream: &CudaStream, buffers: &mut Buffers) -> Result<()> {
        let (config, quads) = buffers.layout()?;
        let Buffers { state, change, weight, out } = buffers;
        let launch = self.fused.on(stream).arg(state).arg(&*change).arg(&*weight).arg(out);
        // SAFETY: as above.
        unsafe { launch.arg(&quads).launch(config) }
    }
}

fn rms_norm(mut values: Vec<f32>, weight: &[f32]) -> Vec<f32> {
    values.par_chunks_mut(weight.len()).for_each(|row| {
        let squares: f64 = row.iter().map(|&x| f64::from(x) * f64::from(x)).sum();
        let scale = (squares / row.len() as f64 + EPSILON).sqrt().recip();
        for (x, &w) in row.iter_mut().zip(weight) {
            *x = (f64::from(*x) * scale * f64::from(w)) as f32;
        }
    });
    values
}

/// Checks each way, and then times it.
fn compare(lab: &mut Lab, rows: usize, columns: usize) -> Result<Comparison> {
    let (stream, kernels) = (lab.stream(), Kernels::new(&lab.module(FUSED_NORM)?)?);
    let [state, change] = [9, 10].map(|seed| normal(seed, rows * columns));
    let weight = normal(11, columns);
    let sums = Vec::from_iter(state.iter().zip(&change).map(|(a, b)| a + b));
    let expected = rms_norm(sums.clone(), &weight);

    let mut comparison = Comparison::default();
    for (role, name, way) in [
        (Role::First, "add, then rms_norm", Kernels::apart as fn(&_, &_, &mut _) -> _),
        (Role::Tuned, "add_and_rms_norm", Kernels::together),
    ] {
        let mut buffers = Buffers {
            state: stream.clone_htod(&state)?,
            change: stream.clone_htod(&change)?,
            weight: stream.clone_htod(&weight)?,
            out: stream.clone_htod(&vec![f32::NAN; state.len()])?,
        };
        way(&kernels, &stream, &mut buffers)?;
        lab.check_all(format!("{name}: state"), &stream.clone_dtoh(&buffers.state)?, &sums);
        // Nothing cancels, so a result is only a few roundings from the truth.
        let close = Tolerance::Relative(2e-6);
        lab.check_all_close(name, &stream.clone_dtoh(&buffers.out)?, &expected, close);
        comparison.time(lab, role, name, || way(&kernels, &stream, &mut buffers))?;
    }
    Ok(comparison)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|rows| Bytes { host: 20 * rows * COLUMNS, device: 16 * rows * COLUMNS });
    let rows = lab.size(Sizes { gpu: 1 << 14, emulator: 16, max: 1 << 17 })?;
    compare(lab, 7, 148)?;
    println!("{rows} x {COLUMNS} f32");
    // Two matrices must be read, and two written.
    compare(lab, rows, COLUMNS)?.report(lab, Some(4 * rows * COLUMNS * size_of::<f32>()))
}
