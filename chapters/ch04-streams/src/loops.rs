//! The lesson's kernels as Rust functions. Each queues one thread on a stream, and returns at once.

use anyhow::{Result, ensure};
use common::{Kernel, Lab, Sizes, shape};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::ch04::STREAMS;

pub type Array = CudaSlice<f32>;

/// Begins a program: gives its kernels and its arrays' length, and leaves all ordering to it.
pub fn set_up(lab: &Lab) -> Result<(Loops, usize)> {
    let n = lab.size(Sizes { gpu: 100_000, emulator: 5_000, max: 1 << 20 })?;
    // Left on, cudarc would add a wait wherever two streams use one buffer.
    // SAFETY: each program orders its own work, and has waited for it before a buffer is dropped.
    unsafe { lab.context().disable_event_tracking() };
    Ok((Loops::load(lab)?, n))
}

/// An array of `value`s that is ready for use in any stream.
pub fn filled(lab: &Lab, n: usize, value: f32) -> Result<Array> {
    let array = lab.stream().clone_htod(&vec![value; n])?;
    lab.stream().synchronize()?;
    Ok(array)
}

/// The numbers k = 1 to n.
pub fn counting(n: usize) -> impl Iterator<Item = f32> {
    (1..=n).map(|k| k as f32)
}

/// Queues the kernel of this name with these arguments.
macro_rules! queue {
    ($loops:ident, $stream:ident, $name:ident($($argument:expr),*)) => {{
        let launch = $loops.$name.on($stream)$(.arg($argument))*;
        // SAFETY: each function below passes a length that its arrays have.
        unsafe { launch.launch(shape(1, 1)) }
    }};
}

pub struct Loops {
    fill: Kernel,
    count: Kernel,
    reciprocals: Kernel,
    add_value: Kernel,
    add_count: Kernel,
    add: Kernel,
    offset: Kernel,
    extremes: Kernel,
}

impl Loops {
    /// Loading a kernel can wait for the device, so all are loaded before any runs.
    fn load(lab: &Lab) -> Result<Self> {
        let module = lab.module(STREAMS)?;
        Ok(Self {
            fill: module.kernel("fill")?,
            count: module.kernel("count")?,
            reciprocals: module.kernel("reciprocals")?,
            add_value: module.kernel("add_value")?,
            add_count: module.kernel("add_count")?,
            add: module.kernel("add")?,
            offset: module.kernel("offset")?,
            extremes: module.kernel("extremes")?,
        })
    }

    /// a = value
    pub fn fill(&self, stream: &CudaStream, a: &mut Array, value: f32) -> Result<()> {
        let n = a.len();
        queue!(self, stream, fill(a, &n, &value))
    }

    /// a = k
    pub fn count(&self, stream: &CudaStream, a: &mut Array) -> Result<()> {
        let n = a.len();
        queue!(self, stream, count(a, &n))
    }

    /// a = 1 / k
    pub fn reciprocals(&self, stream: &CudaStream, a: &mut Array) -> Result<()> {
        let n = a.len();
        queue!(self, stream, reciprocals(a, &n))
    }

    /// a += value
    pub fn add_value(&self, stream: &CudaStream, a: &mut Array, value: f32) -> Result<()> {
        let n = a.len();
        queue!(self, stream, add_value(a, &n, &value))
    }

    /// a += factor * k
    pub fn add_count(&self, stream: &CudaStream, a: &mut Array, factor: f32) -> Result<()> {
        let n = a.len();
        queue!(self, stream, add_count(a, &n, &factor))
    }

    /// a += b
    pub fn add(&self, stream: &CudaStream, a: &mut Array, b: &Array) -> Result<()> {
        let n = a.len().min(b.len());
        queue!(self, stream, add(a, b, &n))
    }

    /// a = b + value
    pub fn offset(&self, stream: &CudaStream, a: &mut Array, b: &Array, value: f32) -> Result<()> {
        let n = a.len().min(b.len());
        queue!(self, stream, offset(a, b, &n, &value))
    }

    /// range = [min a, max a]
    pub fn extremes(&self, stream: &CudaStream, range: &mut Array, a: &Array) -> Result<()> {
        let n = a.len();
        ensure!(n > 0 && range.len() == 2, "`extremes` needs an element, and room for two results");
        queue!(self, stream, extremes(range, a, &n))
    }
}
