//! The kernels of the lesson, and how to launch them.

use std::sync::Arc;

use anyhow::{Result, ensure};
use common::{Kernel, Lab, Module, shape};
use cudarc::driver::{CudaContext, CudaSlice, CudaStream};
use kernels::Source;
use kernels::ch15::{MATMUL, MATMUL_REGISTERS, MATMUL_TUNED, MATMUL_WIDE};
use tensors::Shape;

/// The kernels' constants of the same names.
const QUAD: usize = 4;
pub const DEPTH: usize = 8;

/// What the host has to know about a kernel.
#[derive(Clone, Copy)]
pub struct Step {
    pub name: &'static str,
    source: Source,
    /// The rows and columns of C that one block makes.
    tile: (usize, usize),
    block: (usize, usize),
    /// What `n` and `k` must be multiples of.
    pub units: (usize, usize),
}

const NAIVE: Step =
    Step { name: "matmul_naive", source: MATMUL, tile: (32, 32), block: (32, 32), units: (1, 1) };
const COALESCED: Step = Step { name: "matmul_coalesced", ..NAIVE };
const TILED: Step = Step { name: "matmul_tiled", ..NAIVE };
const REGISTERS: Step = Step {
    name: "matmul_registers",
    source: MATMUL_REGISTERS,
    tile: (128, 128),
    block: (256, 1),
    ..NAIVE
};
const WIDE: Step =
    Step { name: "matmul_wide", source: MATMUL_WIDE, units: (QUAD, QUAD), ..REGISTERS };
const BUFFERED: Step = Step { name: "matmul_buffered", ..WIDE };
const TUNED: Step = Step {
    name: "matmul_tuned",
    source: MATMUL_TUNED,
    tile: (128, 256),
    units: (QUAD, DEPTH),
    ..WIDE
};

/// A step's kernel, loaded on a device.
pub struct Matmul {
    pub step: Step,
    kernel: Kernel,
}

impl Matmul {
    /// The error is a skip if the GPU is too old for the step.
    fn load(context: &Arc<CudaContext>, step: Step) -> Result<Self> {
        Ok(Self { step, kernel: Module::load(context, step.source)?.kernel(step.name)? })
    }

    /// Queues C = A B, for matrices that are stored row by row.
    pub fn launch(
        &self,
        stream: &CudaStream,
        Shape { m, n, k }: Shape,
        (a, b): (&CudaSlice<f32>, &CudaSlice<f32>),
        c: &mut CudaSlice<f32>,
    ) -> Result<()> {
        let Step { name, tile: (rows, columns), block, units: (n_unit, k_unit), .. } = self.step;
        assert!(a.len() == m * k && b.len() == k * n && c.len() == m * n);
        ensure!(
            n.is_multiple_of(n_unit) && k.is_multiple_of(k_unit),
            "{name} needs n to be a multiple of {n_unit} and k of {k_unit}, and they are {n} and {k}"
        );
        let config = shape((n.div_ceil(columns), m.div_ceil(rows)), block);
        let (m, n, k) = (u32::try_from(m)?, u32::try_from(n)?, u32::try_from(k)?);

        let launch = self.kernel.on(stream).arg(a).arg(b).arg(c).arg(&m).arg(&n).arg(&k);
        // SAFETY: the buffers have the sizes that m, n and k imply, and the kernels guard the edges.
        unsafe { launch.launch(config) }
    }
}

/// Every step that the device can run, from the slowest to the fastest.
pub fn load_ladder(lab: &mut Lab) -> Result<Vec<Matmul>> {
    let mut ladder = Vec::new();
    for step in [NAIVE, COALESCED, TILED, REGISTERS, WIDE, BUFFERED, TUNED] {
        ladder.extend(lab.unless_skipped(step.name, Matmul::load(&lab.context(), step))?);
    }
    Ok(ladder)
}
