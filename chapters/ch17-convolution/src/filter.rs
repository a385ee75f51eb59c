//! A filter of 7 x 7 weights on the device, by any of five kernels.

use std::sync::Arc;

use anyhow::{Result, ensure};
use common::shape;
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch17::CONVOLUTION;

use crate::plane::Plane;

/// The kernels' constants of the same names.
pub const SIDE: usize = 7;
pub const QUAD: usize = 4;
const WIDE: usize = 32;
const TALL: usize = 8;
const SHORT: usize = 4;
const RUN: usize = 8;

/// Row by row, from the top left.
pub type Weights = [f32; SIDE * SIDE];

/// Each kernel adds one idea to the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// A thread for each pixel.
    Naive,
    /// The weights are in constant memory.
    Constant,
    /// The pixels are in a shared tile with a halo.
    Tiled,
    /// A thread makes eight pixels of a column, and shares its loads among them.
    Window,
    /// A thread makes four such columns, with 16-byte accesses and no tile.
    Quads,
}

impl Version {
    pub fn name(self) -> &'static str {
        match self {
            Self::Naive => "convolve_naive",
            Self::Constant => "convolve_constant",
            Self::Tiled => "convolve_tiled",
            Self::Window => "convolve_window",
            Self::Quads => "convolve_quads",
        }
    }
}

pub struct Filter {
    version: Version,
    kernel: CudaFunction,
    /// The weights again, for the kernel that takes them from global memory.
    weights_dev: CudaSlice<f32>,
}

impl Filter {
    /// Each filter loads a module of its own, and so has its own `WEIGHTS`.
    pub fn new(stream: &Arc<CudaStream>, version: Version, weights: &Weights) -> Result<Self> {
        let module = stream.context().load_module(Ptx::from_src(CONVOLUTION.ptx()?))?;
        let mut constant = module.get_global("WEIGHTS", stream)?;
        stream.memcpy_htod(bytemuck::cast_slice::<f32, u8>(weights), &mut constant)?;
        let kernel = module.load_function(version.name())?;
        Ok(Self { version, kernel, weights_dev: stream.clone_htod(weights)? })
    }

    /// Queues the filter, for a plane that is already on the device.
    pub fn queue(
        &self,
        (width, height): (usize, usize),
        input: &CudaSlice<f32>,
        output: &mut CudaSlice<f32>,
    ) -> Result<()> {
        assert!(input.len() == width * height && output.len() == width * height);
        ensure!(input.len() < 1 << 31, "the kernels take fewer than 2^31 pixels");
        // The columns and rows of pixels that a block makes, and its rows of threads.
        let (columns, rows, warps) = match self.version {
            Version::Naive | Version::Constant | Version::Tiled => (WIDE, TALL, TALL),
            Version::Window => (WIDE, TALL * RUN, TALL),
            Version::Quads => {
                ensure!(width.is_multiple_of(QUAD), "a width of {width} is not whole quads");
                (WIDE * QUAD, SHORT * RUN, SHORT)
            }
        };
        let config = shape((width.div_ceil(columns), height.div_ceil(rows)), (WIDE, warps));
        let (width, height) = (width as i32, height as i32);

        let mut launch = input.stream().launch_builder(&self.kernel);
        launch.arg(input).arg(output).arg(&width).arg(&height);
        if self.version == Version::Naive {
            launch.arg(&self.weights_dev);
        }
        // SAFETY: both buffers have `width * height` pixels. Loads are clamped, and stores guarded.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    /// The filtered pixels of `plane`, from the host to the device and back.
    pub fn apply(&self, plane: &Plane) -> Result<Vec<f32>> {
        let stream = self.weights_dev.stream();
        // A pixel that the kernel misses stays NaN, which no check accepts.
        let mut out = vec![f32::NAN; plane.pixels.len()];
        let (in_dev, mut out_dev) = (stream.clone_htod(&plane.pixels)?, stream.clone_htod(&out)?);
        self.queue((plane.width, plane.height), &in_dev, &mut out_dev)?;
        stream.memcpy_dtoh(&out_dev, &mut out)?;
        Ok(out)
    }
}
