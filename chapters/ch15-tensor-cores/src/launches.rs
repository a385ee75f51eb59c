//! Queues each of the kernels for C = A Bᵀ, or says why it cannot take these sizes.

use anyhow::Result;
use common::{Kernel, Launch, refuse, shape};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::{CudaSlice, LaunchConfig};
use tensors::{Shape, TensorMap, bf16};

/// The kernels' constants of the same names.
const SIDE: usize = 16;
const WARPS: usize = 4;
pub const PIECE: usize = 8;
const TILE: usize = 128;
const ROWS: usize = 128;
const COLUMNS: usize = 256;

/// The size of a `Ring`: four stages, and the barriers, rounded up to its alignment.
const RING_BYTES: u32 = 4 * 48 * 1024 + 1024;
/// The size of a `Shared`, which also has eight outboxes.
const SHARED_BYTES: u32 = RING_BYTES + 8 * 4096;

/// A and B on the device. A has `m` rows of `k` elements, and B has `n` rows of `k`.
pub struct Factors {
    pub a: CudaSlice<bf16>,
    pub b: CudaSlice<bf16>,
    pub shape: Shape,
}

impl Factors {
    /// The kernels' `m`, `n` and `k`, if all matrices have rows of whole pieces.
    fn sizes(&self, c: &CudaSlice<bf16>) -> Result<[u32; 3]> {
        let Shape { m, n, k } = self.shape;
        assert!(self.a.len() == m * k && self.b.len() == n * k && c.len() == m * n);
        if !n.is_multiple_of(PIECE) || !k.is_multiple_of(PIECE) {
            return refuse(format_args!("n and k must be multiples of {PIECE}, not {n} and {k}"));
        }
        Ok([m.try_into()?, n.try_into()?, k.try_into()?])
    }

    /// Maps of A and B, whose boxes have so many rows.
    fn maps(&self, rows_of_a: usize, rows_of_b: usize) -> Result<(TensorMap, TensorMap)> {
        let Shape { m, n, k } = self.shape;
        Ok((
            TensorMap::new(&self.a, [k, m], rows_of_a)?,
            TensorMap::new(&self.b, [k, n], rows_of_b)?,
        ))
    }

    /// A block of `threads` for each tile of C.
    fn grid(&self, rows: usize, columns: usize, threads: usize) -> LaunchConfig {
        shape((self.shape.n.div_ceil(columns), self.shape.m.div_ceil(rows)), threads)
    }
}

/// For `wmma_direct`.
pub fn by_fragments(kernel: &Kernel, factors: &Factors, c: &mut CudaSlice<bf16>) -> Result<()> {
    let [m, n, k] = factors.sizes(c)?;
    if [m, n, k].iter().any(|size| !size.is_multiple_of(SIDE as u32)) {
        return refuse(format_args!("wmma needs multiples of {SIDE}, not {}", factors.shape));
    }
    let launch = kernel.on(factors.a.stream()).arg(&factors.a).arg(&factors.b).arg(c);
    // SAFETY: the matrices have these sizes, and are whole fragments.
    unsafe { launch.arg(&m).arg(&n).arg(&k).launch(factors.grid(SIDE, WARPS * SIDE, WARPS * 32)) }
}

/// For `mma_tiled` and `mma_swizzled`.
pub fn by_tiles(kernel: &Kernel, factors: &Factors, c: &mut CudaSlice<bf16>) -> Result<()> {
    let [m, n, k] = factors.sizes(c)?;
    let launch = kernel.on(factors.a.stream()).arg(&factors.a).arg(&factors.b).arg(c);
    // SAFETY: the matrices have these sizes, and the kernel guards their edges.
    unsafe { launch.arg(&m).arg(&n).arg(&k).launch(factors.grid(TILE, TILE, 256)) }
}

/// For `mma_with_tma` and `wgmma_tiled`.
pub fn by_boxes(kernel: &Kernel, factors: &Factors, c: &mut CudaSlice<bf16>) -> Result<()> {
    let [m, n, k] = factors.sizes(c)?;
    let (a, b) = factors.maps(TILE, TILE)?;
    let launch = kernel.on(factors.a.stream()).arg(&a).arg(&b).arg(c);
    // SAFETY: the maps keep reads inside A and B, and the kernel guards the edges of C.
    unsafe { launch.arg(&m).arg(&n).arg(&k).launch(factors.grid(TILE, TILE, 256)) }
}

/// For `wgmma_specialised`.
pub fn with_ring(kernel: &Kernel, factors: &Factors, c: &mut CudaSlice<bf16>) -> Result<()> {
    let [m, n, k] = factors.sizes(c)?;
    let (a, b) = factors.maps(ROWS, COLUMNS)?;
    let config = with_shared_memory(kernel, RING_BYTES, factors.grid(ROWS, COLUMNS, 384))?;
    let launch = kernel.on(factors.a.stream()).arg(&a).arg(&b).arg(c);
    // SAFETY: the maps keep reads inside A and B, and the kernel guards the edges of C.
    unsafe { launch.arg(&m).arg(&n).arg(&k).launch(config) }
}

/// For the persistent kernels. Of those, `linear_gelu` takes a `bias`.
pub fn persistent(
    kernel: &Kernel,
    factors: &Factors,
    c: &mut CudaSlice<bf16>,
    band: u32,
    bias: Option<&CudaSlice<bf16>>,
) -> Result<()> {
    let ([m, n, k], Shape { m: rows, n: columns, .. }) = (factors.sizes(c)?, factors.shape);
    assert!(band > 0 && bias.is_none_or(|bias| bias.len() == columns));
    let (a, b) = factors.maps(ROWS, COLUMNS)?;
    let c = TensorMap::new(c, [columns, rows], 16)?;

    // A block for each multiprocessor, or fewer if they can finish in as few rounds.
    let stream = factors.a.stream();
    let multiprocessors = stream.context().attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    let tiles = rows.div_ceil(ROWS) * columns.div_ceil(COLUMNS);
    let rounds = tiles.div_ceil(multiprocessors.try_into()?);
    let config = with_shared_memory(kernel, SHARED_BYTES, shape(tiles.div_ceil(rounds), 384))?;

    let launch = kernel.on(stream).arg(&a).arg(&b).arg(&c).arg(&m).arg(&n).arg(&k).arg(&band);
    // SAFETY: the maps keep all copies inside the matrices, and the bias has `n` elements.
    unsafe { bias.into_iter().fold(launch, Launch::arg).launch(config) }
}

/// A kernel gets over 48 KiB of shared memory only if it has been allowed to.
fn with_shared_memory(kernel: &Kernel, bytes: u32, config: LaunchConfig) -> Result<LaunchConfig> {
    kernel.set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes.try_into()?)?;
    Ok(LaunchConfig { shared_mem_bytes: bytes, ..config })
}
