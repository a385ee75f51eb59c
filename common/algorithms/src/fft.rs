//! cuFFT plans that serve both precisions and check the lengths of their buffers.
//!
//! As in cuFFT, a shape lists the slowest dimension first, and no transform is normalised: there
//! and back again multiplies by the number of points. A plan has one work area, and so belongs to
//! one stream.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use common::Real;
use cudarc::cufft::sys::cufftType::{self, *};
use cudarc::cufft::{CudaFft, FftDirection, result};
use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DevicePtrMut};

/// A real and an imaginary part, as cuFFT stores them.
pub type Complex<T> = [T; 2];

/// Transforms between complex values and their spectrum.
pub struct ComplexFft<T> {
    plan: Plan,
    points: usize,
    precision: PhantomData<T>,
}

impl<T: Real> ComplexFft<T> {
    /// Plans for one, two or three dimensions.
    pub fn new(stream: &Arc<CudaStream>, shape: &[usize]) -> Result<Self> {
        let plan = Plan::new(stream, shape, T::choose(CUFFT_C2C, CUFFT_Z2Z))?;
        Ok(Self { plan, points: shape.iter().product(), precision: PhantomData })
    }

    /// Queues a transform from one buffer to another.
    pub fn transform(
        &self,
        input: &CudaSlice<Complex<T>>,
        output: &mut CudaSlice<Complex<T>>,
        direction: FftDirection,
    ) -> Result<()> {
        let (input, _reading) = sized(input, self.points)?.device_ptr(&self.plan.stream);
        let (output, _writing) = sized(output, self.points)?.device_ptr_mut(&self.plan.stream);
        // SAFETY: both buffers have the plan's type and length.
        unsafe { self.plan.execute(input, output, direction) }
    }

    /// Queues a transform that overwrites its input.
    pub fn in_place(
        &self,
        data: &mut CudaSlice<Complex<T>>,
        direction: FftDirection,
    ) -> Result<()> {
        let (data, _writing) = sized(data, self.points)?.device_ptr_mut(&self.plan.stream);
        // SAFETY: the buffer has the plan's type and length.
        unsafe { self.plan.execute(data, data, direction) }
    }
}

/// Transforms between real values and the half of their spectrum that determines the rest.
pub struct RealFft<T> {
    forward: Plan,
    inverse: Plan,
    points: usize,
    waves: usize,
    precision: PhantomData<T>,
}

impl<T: Real> RealFft<T> {
    /// Plans for one, two or three dimensions.
    pub fn new(stream: &Arc<CudaStream>, shape: &[usize]) -> Result<Self> {
        let forward = Plan::new(stream, shape, T::choose(CUFFT_R2C, CUFFT_D2Z))?;
        let inverse = Plan::new(stream, shape, T::choose(CUFFT_C2R, CUFFT_Z2D))?;
        let (points, row) = (shape.iter().product(), shape[shape.len() - 1]);
        let waves = points / row * (row / 2 + 1);
        Ok(Self { forward, inverse, points, waves, precision: PhantomData })
    }

    /// The length of the spectrum. Each row of n reals becomes n / 2 + 1 complex values.
    pub fn waves(&self) -> usize {
        self.waves
    }

    /// Queues the transform from `values` to `spectrum`.
    pub fn forward(
        &self,
        values: &CudaSlice<T>,
        spectrum: &mut CudaSlice<Complex<T>>,
    ) -> Result<()> {
        let (input, _reading) = sized(values, self.points)?.device_ptr(&self.forward.stream);
        let (output, _writing) = sized(spectrum, self.waves)?.device_ptr_mut(&self.forward.stream);
        // SAFETY: both buffers have the plan's types and lengths.
        unsafe { self.forward.execute(input, output, FftDirection::Forward) }
    }

    /// Queues that transform within one buffer, whose rows are padded to hold their spectra.
    pub fn forward_in_place(&self, padded: &mut CudaSlice<T>) -> Result<()> {
        let (data, _writing) = sized(padded, 2 * self.waves)?.device_ptr_mut(&self.forward.stream);
        // SAFETY: the buffer has room for the spectrum, which is the larger side.
        unsafe { self.forward.execute(data, data, FftDirection::Forward) }
    }

    /// Queues the transform from `spectrum`, which cuFFT may spoil, to `values`.
    pub fn inverse(
        &self,
        spectrum: &mut CudaSlice<Complex<T>>,
        values: &mut CudaSlice<T>,
    ) -> Result<()> {
        let (input, _spoiling) = sized(spectrum, self.waves)?.device_ptr_mut(&self.inverse.stream);
        let (output, _writing) = sized(values, self.points)?.device_ptr_mut(&self.inverse.stream);
        // SAFETY: both buffers have the plan's types and lengths.
        unsafe { self.inverse.execute(input, output, FftDirection::Inverse) }
    }
}

/// Passes on a reference to a buffer, if it has the length that a plan needs.
fn sized<T, Buffer: Deref<Target = CudaSlice<T>>>(buffer: Buffer, len: usize) -> Result<Buffer> {
    ensure!(buffer.len() == len, "the transform needs {len} elements, not {}", buffer.len());
    Ok(buffer)
}

/// One kind of transform, of one shape, on one stream.
struct Plan {
    fft: CudaFft,
    kind: cufftType,
    stream: Arc<CudaStream>,
}

impl Plan {
    fn new(stream: &Arc<CudaStream>, shape: &[usize], kind: cufftType) -> Result<Self> {
        let sides: Result<Vec<_>, _> = shape.iter().map(|&side| i32::try_from(side)).collect();
        let sides = sides.with_context(|| format!("a side of {shape:?} is too long for cuFFT"))?;
        let fft = match sides[..] {
            [n] => CudaFft::plan_1d(n, kind, 1, stream.clone()),
            [ny, nx] => CudaFft::plan_2d(ny, nx, kind, stream.clone()),
            [nz, ny, nx] => CudaFft::plan_3d(nz, ny, nx, kind, stream.clone()),
            _ => bail!("a transform has 1, 2 or 3 dimensions, not {}", shape.len()),
        };
        Ok(Self { fft: fft?, kind, stream: stream.clone() })
    }

    /// The raw calls, since cudarc's safe ones cannot be given the same buffer twice.
    ///
    /// # Safety
    ///
    /// Both addresses must be those of buffers with the plan's types and lengths.
    unsafe fn execute(&self, from: CUdeviceptr, to: CUdeviceptr, way: FftDirection) -> Result<()> {
        self.stream.context().bind_to_thread()?;
        let plan = self.fft.handle();
        // SAFETY: the call is the one for the plan's kind, and the caller answers for the buffers.
        Ok(unsafe {
            match self.kind {
                CUFFT_C2C => result::exec_c2c(plan, from as _, to as _, way as _),
                CUFFT_Z2Z => result::exec_z2z(plan, from as _, to as _, way as _),
                CUFFT_R2C => result::exec_r2c(plan, from as _, to as _),
                CUFFT_D2Z => result::exec_d2z(plan, from as _, to as _),
                CUFFT_C2R => result::exec_c2r(plan, from as _, to as _),
                CUFFT_Z2D => result::exec_z2d(plan, from as _, to as _),
            }
        }?)
    }
}
