//! The host's side of each way to count the points that are inside the circle.

use std::sync::Arc;

use algorithms::Reduction;
use anyhow::Result;
use common::{Kernel, Lab, shape};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::ch09::{PI, REDUCTIONS};

use crate::points::Points;

/// The only block size that the tree kernels take.
pub const TREE_BLOCK: usize = 128;

/// A way to add up the blocks' counts, with the kernels that it needs.
pub enum Method {
    /// The workbook's own `Reduction` adds the partial counts.
    General { count: Kernel, sum: Box<Reduction<u32>> },
    /// A second launch of one block adds them.
    TwoLaunches { count: Kernel, finish: Kernel },
    /// Each block adds its own to the total, holding a lock.
    Lock { count: Kernel, lock: CudaSlice<u32> },
    /// The grid waits at a barrier, and then its first block adds them.
    Cooperative { count: Kernel },
}

impl Method {
    pub fn general(lab: &Lab) -> Result<Self> {
        let sum = Box::new(Reduction::sum(&lab.stream())?);
        Ok(Self::General { count: lab.kernel(PI, "count_inside_f32")?, sum })
    }

    /// `within_block` is `"tree"` or `"shuffle"`.
    pub fn two_launches(lab: &Lab, within_block: &str) -> Result<Self> {
        let kernel = |stage| lab.kernel(REDUCTIONS, &format!("{within_block}_{stage}"));
        Ok(Self::TwoLaunches { count: kernel("count")?, finish: kernel("finish")? })
    }

    pub fn lock(lab: &Lab) -> Result<Self> {
        let lock = lab.stream().alloc_zeros(1)?;
        Ok(Self::Lock { count: lab.kernel(REDUCTIONS, "lock_count")?, lock })
    }

    pub fn cooperative(lab: &Lab) -> Result<Self> {
        Ok(Self::Cooperative { count: lab.kernel(REDUCTIONS, "grid_count")? })
    }

    /// The kernel that reads the points.
    pub fn kernel(&self) -> &Kernel {
        let (Self::General { count, .. }
        | Self::TwoLaunches { count, .. }
        | Self::Lock { count, .. }
        | Self::Cooperative { count }) = self;
        count
    }

    /// How many blocks of this size the device holds at once. A cooperative launch takes no more.
    pub fn resident_blocks(&self, block: usize) -> Result<usize> {
        Ok(self.kernel().resident_grid(block, 0)?.grid_dim.0 as usize)
    }
}

/// A method, with a launch shape and the buffers to suit it.
pub struct Counter {
    pub method: Method,
    stream: Arc<CudaStream>,
    block: usize,
    /// One for each block.
    partials: CudaSlice<u32>,
    total: CudaSlice<u32>,
}

impl Counter {
    pub fn new(lab: &Lab, method: Method, blocks: usize, block: usize) -> Result<Self> {
        let stream = lab.stream();
        let partials = stream.clone_htod(&vec![u32::MAX; blocks])?;
        let total = stream.clone_htod(&[u32::MAX])?;
        Ok(Self { method, stream, block, partials, total })
    }

    /// Queues the count, which will be the one element of the buffer returned.
    pub fn queue(&mut self, points: &Points) -> Result<&CudaSlice<u32>> {
        let Self { method, stream, block, partials, total } = self;
        let ((x, y), n, blocks) = (points.coordinates(), points.len(), partials.len());
        let grid = shape(blocks, *block);

        match method {
            Method::General { count, sum } => {
                let launch = count.on(stream).arg(&x).arg(&y).arg(&n).arg(&mut *partials);
                // SAFETY: it reads `n` points, and writes a partial count for each block.
                unsafe { launch.launch(grid) }?;
                return sum.queue(partials);
            }
            Method::TwoLaunches { count, finish } => {
                let launch = count.on(stream).arg(&x).arg(&y).arg(&n).arg(&mut *partials);
                // SAFETY: as above.
                unsafe { launch.launch(grid) }?;
                let launch = finish.on(stream).arg(&*partials).arg(&blocks).arg(&mut *total);
                // SAFETY: it reads the `blocks` partial counts, and writes one total.
                unsafe { launch.launch(shape(1, *block)) }?;
            }
            Method::Lock { count, lock } => {
                stream.memset_zeros(total)?;
                let launch = count.on(stream).arg(&x).arg(&y).arg(&n).arg(lock).arg(&mut *total);
                // SAFETY: it reads `n` points, and updates one lock and one total.
                unsafe { launch.launch(grid) }?;
            }
            Method::Cooperative { count } => {
                let launch = count.on(stream).arg(&x).arg(&y).arg(&n).arg(partials);
                // SAFETY: it reads `n` points, and writes a count for each block and one total.
                unsafe { launch.arg(&mut *total).launch_cooperative(grid) }?;
            }
        }
        Ok(total)
    }

    /// Counts, checks the result, and returns it.
    pub fn check(&mut self, lab: &mut Lab, name: &str, points: &Points) -> Result<u32> {
        let count = lab.stream().clone_dtoh(self.queue(points)?)?[0];
        points.check(lab, name, count);
        if let Method::Lock { lock, .. } = &self.method {
            lab.check("the lock ends free", lab.stream().clone_dtoh(lock)? == [0]);
        }
        Ok(count)
    }
}
