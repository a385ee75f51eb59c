//! Which block makes which tiles of the output, and in what order.

use cudarc::driver::DeviceRepr;

use crate::inputs::Shape;

/// The kernels' constant of the same name.
pub const TILE: usize = 128;

/// The keys and values of this many heads of 4096 tokens are 16 MiB, which the L2 cache can keep.
const HEADS_AT_ONCE: usize = 8;

/// One tile of the output, as the kernels know it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Job {
    head: u32,
    tile: u32,
}

// SAFETY: it is two plain numbers.
unsafe impl DeviceRepr for Job {}

impl Job {
    /// A step for each tile of keys, and about one more to begin and end.
    fn cost(self) -> u32 {
        self.tile + 2
    }
}

/// All jobs, a few heads at a time, and the longest first among those.
fn jobs(shape: Shape) -> Vec<Job> {
    let heads = Vec::from_iter(0..shape.heads as u32);
    let mut jobs = Vec::new();
    for group in heads.chunks(HEADS_AT_ONCE) {
        for tile in (0..shape.length.div_ceil(TILE) as u32).rev() {
            jobs.extend(group.iter().map(|&head| Job { head, tile }));
        }
    }
    jobs
}

/// A block for each job.
pub fn one_each(shape: Shape) -> Vec<Vec<Job>> {
    jobs(shape).into_iter().map(|job| vec![job]).collect()
}

/// Gives each job in turn to whichever of so many `blocks` has the least to do.
pub fn shared_among(blocks: usize, shape: Shape) -> Vec<Vec<Job>> {
    let mut shares = vec![(0, Vec::new()); blocks];
    for job in jobs(shape) {
        let (load, list) =
            shares.iter_mut().min_by_key(|(load, _)| *load).expect("there is a block");
        *load += job.cost();
        list.push(job);
    }
    shares.into_iter().map(|(_, list)| list).filter(|list| !list.is_empty()).collect()
}
