//! How a matrix is shared among several devices, so that they can transpose it together.

use std::sync::Arc;

use anyhow::{Result, ensure};
use common::refuse;
use cudarc::driver::{CudaSlice, CudaStream, result};

/// The side of the squares that the kernels move.
pub(crate) const SIDE: usize = 32;

/// A matrix of which each owner holds a *slab*: an equal run of whole rows.
///
/// A slab is a row of *tiles*, one for each owner. In a transpose, tile `q` of slab `p` turns over
/// and becomes tile `p` of slab `q`.
#[derive(Clone, Copy, Debug)]
pub struct Slabs {
    width: usize,
    height: usize,
    owners: usize,
}

impl Slabs {
    /// Refuses a matrix whose tiles would not be made of whole 32 by 32 squares.
    pub fn new(width: usize, height: usize, owners: usize) -> Result<Self> {
        ensure!(owners > 0, "a matrix needs an owner");
        let step = Self::fitting(1, owners);
        match [width, height].into_iter().find(|&side| side == 0 || !side.is_multiple_of(step)) {
            Some(side) => refuse(format_args!(
                "{owners} owners cannot share a side of {side}: --size must be a multiple of {step}"
            )),
            None => Ok(Self { width, height, owners }),
        }
    }

    /// The least side from `side` up that suits so many owners.
    pub fn fitting(side: usize, owners: usize) -> usize {
        side.next_multiple_of(SIDE * owners.max(1))
    }

    /// The whole matrix's width and height.
    pub fn extent(self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// Whether a slab has a tile with this index.
    pub(crate) fn has_tile(self, index: usize) -> bool {
        index < self.owners
    }

    /// A tile's width and height, before it turns over.
    pub(crate) fn tile_extent(self) -> (usize, usize) {
        (self.width / self.owners, self.height / self.owners)
    }

    /// The elements in a tile.
    pub fn tile_len(self) -> usize {
        self.slab_len() / self.owners
    }

    /// The elements in a slab, before or after the transpose.
    pub fn slab_len(self) -> usize {
        self.width * self.height / self.owners
    }

    /// The bytes that a transpose reads and writes.
    pub fn traffic(self) -> usize {
        2 * self.width * self.height * size_of::<f32>()
    }

    /// An owner's slab of a matrix that counts up from 1, row by row.
    pub fn counting(self, owner: usize) -> Vec<f32> {
        (0..self.slab_len()).map(|i| count(owner * self.slab_len() + i)).collect()
    }

    /// An owner's slab of that matrix's transpose.
    pub fn counting_transposed(self, owner: usize) -> impl Iterator<Item = f32> {
        let (columns, _) = self.tile_extent();
        let column = move |x| (0..self.height).map(move |y| count(y * self.width + x));
        (owner * columns..(owner + 1) * columns).flat_map(column)
    }
}

/// An `f32` counts exactly only to 2^24, so the count has to start again. Its period is a prime,
/// which no row's length divides.
fn count(index: usize) -> f32 {
    const PERIOD: usize = (1 << f32::MANTISSA_DIGITS) - 3;
    (1 + index % PERIOD) as f32
}

/// Copies `values` to new device memory that a peer device or a CUDA-aware MPI can reach.
///
/// cudarc's own buffers come from a memory pool, which enabling peer access leaves closed. So this
/// calls `cuMemAlloc` instead.
pub fn upload_shareable(stream: &Arc<CudaStream>, values: &[f32]) -> Result<CudaSlice<f32>> {
    stream.context().bind_to_thread()?;
    // SAFETY: the allocation has this length, gets one owner, and is filled before it is returned.
    let mut buffer = unsafe {
        stream.upgrade_device_ptr(result::malloc_sync(size_of_val(values))?, values.len())
    };
    stream.memcpy_htod(values, &mut buffer)?;
    stream.synchronize()?;
    Ok(buffer)
}
