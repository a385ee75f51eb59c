//! A sweep on the device: one kernel for the stencil, and a reduction for the residual.

use std::sync::Arc;

use algorithms::Reduction;
use anyhow::Result;
use common::{Kernel, Lab, cover};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::ch10::JACOBI;

use crate::problem::{Problem, Solver};

const BLOCK: (usize, usize) = (32, 16);

pub struct Device {
    stream: Arc<CudaStream>,
    kernel: Kernel,
    max: Reduction<f32>,
    mesh: (usize, usize),
    old: CudaSlice<f32>,
    next: CudaSlice<f32>,
    change: CudaSlice<f32>,
}

impl Device {
    pub fn new(lab: &Lab, kernel: &str, problem: Problem) -> Result<Self> {
        Self::starting_from(lab, kernel, problem.nx, &problem.start())
    }

    /// From any field with rows of `nx` points.
    pub fn starting_from(lab: &Lab, kernel: &str, nx: usize, start: &[f32]) -> Result<Self> {
        let stream = lab.stream();
        // No sweep writes to the boundary, so both copies of the field need it from the start.
        let old = stream.clone_htod(start)?;
        Ok(Self {
            kernel: lab.kernel(JACOBI, kernel)?,
            max: Reduction::max(&stream)?,
            mesh: (nx, start.len() / nx),
            next: stream.clone_dtod(&old)?,
            change: stream.alloc_zeros(old.len())?,
            old,
            stream,
        })
    }

    /// Queues the stencil alone, from `old` to `next`.
    pub fn relax(&mut self) -> Result<()> {
        let Self { stream, kernel, mesh, old, next, change, .. } = self;
        let (nx, ny) = (i32::try_from(mesh.0)?, i32::try_from(mesh.1)?);
        let launch = kernel.on(stream).arg(&*old).arg(next).arg(change).arg(&nx).arg(&ny);
        // SAFETY: all three buffers have `nx * ny` elements, and the block is the kernel's own.
        unsafe { launch.launch(cover(*mesh, BLOCK)) }
    }
}

impl Solver for Device {
    fn sweep(&mut self) -> Result<f32> {
        self.relax()?;
        std::mem::swap(&mut self.old, &mut self.next);
        self.max.of(&self.change)
    }

    fn field(&self) -> Result<Vec<f32>> {
        Ok(self.stream.clone_dtoh(&self.old)?)
    }
}
