//! The host's side of the tiled kernels: seven ways to share a derivative among blocks.

use std::sync::Arc;

use anyhow::{Context, Result};
use common::{Real, shape, skip};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::{
    CudaFunction, CudaModule, CudaSlice, CudaStream, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::Ptx;
use kernels::ch10::{STRETCHED, UNIFORM};

use crate::problem::{Axis, HALO, Problem, Spacing};

/// The pencils in a large tile: a warp's width.
const LARGE_TILE: usize = 32;
const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tile {
    Small,
    Large,
}

#[derive(Clone, Copy)]
pub struct Variant {
    pub kernel: &'static str,
    pub axis: Axis,
    pub tile: Tile,
}

pub const VARIANTS: [Variant; 7] = [
    Variant { kernel: "x_two_barriers", axis: Axis::X, tile: Tile::Small },
    Variant { kernel: "x_one_barrier", axis: Axis::X, tile: Tile::Small },
    Variant { kernel: "x_looping", axis: Axis::X, tile: Tile::Large },
    Variant { kernel: "along_y", axis: Axis::Y, tile: Tile::Small },
    Variant { kernel: "along_y", axis: Axis::Y, tile: Tile::Large },
    Variant { kernel: "along_z", axis: Axis::Z, tile: Tile::Small },
    Variant { kernel: "along_z", axis: Axis::Z, tile: Tile::Large },
];

impl Variant {
    pub fn name(self) -> String {
        format!("{}, {:?}", self.kernel, self.tile).to_lowercase()
    }

    /// A block has a thread for each point of a small tile, whichever tile it takes.
    fn config<T>(self, problem: Problem, small_tile: usize) -> LaunchConfig {
        let ([nx, ny, nz], m) = (problem.shape, problem.m());
        let small_tile = small_tile.min(MAX_THREADS / m);
        let pencils = if self.tile == Tile::Small { small_tile } else { LARGE_TILE };
        let side_by_side = (pencils, (m * small_tile).div_ceil(pencils));
        let config = match self.axis {
            Axis::X => shape((ny.div_ceil(pencils), nz), (m, small_tile)),
            Axis::Y => shape((nx.div_ceil(pencils), nz), side_by_side),
            Axis::Z => shape((nx.div_ceil(pencils), ny), side_by_side),
        };
        let tile_bytes = pencils * (m + 2 * HALO) * size_of::<T>();
        LaunchConfig { shared_mem_bytes: tile_bytes as u32, ..config }
    }
}

/// The kernels for meshes with this kind of spacing.
pub fn load(stream: &CudaStream, spacing: Spacing) -> Result<Arc<CudaModule>> {
    let source = if spacing == Spacing::Uniform { UNIFORM } else { STRETCHED };
    Ok(stream.context().load_module(Ptx::from_src(source.ptx()?))?)
}

/// Copies the problem's weights to the module's constant memory.
fn set_weights<T: Real>(
    stream: &Arc<CudaStream>,
    module: &Arc<CudaModule>,
    problem: Problem,
) -> Result<()> {
    // On a uniform mesh, one row of weights serves every point.
    let rows = if problem.spacing == Spacing::Uniform { 1 } else { problem.m() };
    let weights: Vec<_> = problem.weights().iter().map(|row| row.map(T::of)).collect();

    let mut bytes = module.get_global(&format!("weights_{}", T::NAME), stream)?;
    // SAFETY: the kernel file declares this array as rows of `HALO` values of type `T`.
    let mut table = unsafe { bytes.transmute_mut(rows) }.context("too many weights")?;
    Ok(stream.memcpy_htod(&weights[..rows], &mut table)?)
}

/// A kernel that is ready to run, until the next one replaces the weights in constant memory.
pub struct Derivative<T> {
    stream: Arc<CudaStream>,
    kernel: CudaFunction,
    config: LaunchConfig,
    shape: [i32; 3],
    f: CudaSlice<T>,
    df: CudaSlice<T>,
}

impl<T: Real> Derivative<T> {
    /// Prepares to differentiate `f`, which has a value for each of the problem's points.
    /// `module` must have been loaded for the problem's spacing.
    pub fn new(
        stream: &Arc<CudaStream>,
        module: &Arc<CudaModule>,
        variant: Variant,
        problem: Problem,
        small_tile: usize,
        f: &[T],
    ) -> Result<Self> {
        assert_eq!((f.len(), variant.axis), (problem.len(), problem.axis));
        set_weights::<T>(stream, module, problem)?;
        let kernel = module.load_function(&format!("{}_{}", variant.kernel, T::NAME))?;
        let config = variant.config::<T>(problem, small_tile);
        allow_shared_memory(stream, &kernel, config.shared_mem_bytes.try_into()?)?;

        let (f, df) = (stream.clone_htod(f)?, stream.clone_htod(&vec![T::nan(); f.len()])?);
        let shape = problem.shape.map(|n| n as i32);
        Ok(Self { stream: stream.clone(), kernel, config, shape, f, df })
    }

    pub fn queue(&mut self) -> Result<()> {
        let mut launch = self.stream.launch_builder(&self.kernel);
        launch.arg(&self.f).arg(&mut self.df).arg(&self.shape);
        // SAFETY: the kernel is the one for `T`, both buffers have this shape, and so has `config`.
        unsafe { launch.launch(self.config) }?;
        Ok(())
    }

    /// Runs the kernel, and gives its output. That is NaN wherever no launch has written.
    pub fn compute(&mut self) -> Result<Vec<T>> {
        self.queue()?;
        Ok(self.stream.clone_dtoh(&self.df)?)
    }
}

/// A kernel gets more than 48 KiB only by asking, and only if the device has it.
fn allow_shared_memory(stream: &CudaStream, kernel: &CudaFunction, bytes: i32) -> Result<()> {
    let limit =
        stream.context().attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
    if bytes > limit {
        return skip(format_args!(
            "a tile takes {bytes} bytes of shared memory and this GPU has {limit}; lower --size"
        ));
    }
    Ok(kernel.set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes)?)
}
