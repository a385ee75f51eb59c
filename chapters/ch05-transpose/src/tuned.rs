//! A larger tile and 16-byte accesses, beside the padded transpose and cuBLAS.
//!
//! `cargo run --release -p ch05-transpose -- transpose-tuned`

use anyhow::Result;
use common::{Bytes, Comparison, Lab, Role, Sizes, require_multiple, shape};
use cudarc::cublas::sys::cublasOperation_t::{CUBLAS_OP_N as AS_IS, CUBLAS_OP_T as TRANSPOSED};
use cudarc::cublas::{CudaBlas, sys};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, DevicePtr, DevicePtrMut, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch05::TRANSPOSE_TUNED;

use crate::matrix::Matrix;
use crate::transpose;

/// The kernels' constants of the same names.
const QUAD: usize = 4;
const TILE: usize = 64;
const ROWS: usize = 32;

/// Queues one of the tuned kernels, with so many blocks along x and y.
fn launch(
    stream: &CudaStream,
    kernel: &CudaFunction,
    grid: (usize, usize),
    (width, height): (usize, usize),
    input: &CudaSlice<f32>,
    output: &mut CudaSlice<f32>,
) -> Result<()> {
    assert!(input.len() == width * height && output.len() == width * height);
    assert!(width.is_multiple_of(QUAD) && height.is_multiple_of(QUAD));
    let (width, height) = (u32::try_from(width)?, u32::try_from(height)?);

    let mut launch = stream.launch_builder(kernel);
    launch.arg(input).arg(output).arg(&width).arg(&height);
    // SAFETY: both arrays have `width * height` elements, and each side is whole quads.
    unsafe { launch.launch(shape(grid, (TILE / QUAD, ROWS))) }?;
    Ok(())
}

/// cuBLAS, NVIDIA's library for matrices, has no transpose. But it can compute 1 Aᵀ + 0 C.
fn with_cublas(
    blas: &CudaBlas,
    (width, height): (usize, usize),
    a: &CudaSlice<f32>,
    c: &mut CudaSlice<f32>,
) -> Result<()> {
    let (stream, handle) = (a.stream(), *blas.handle());
    let (m, n) = (height.try_into()?, width.try_into()?);
    let ((a, _reading), (c, _writing)) = (a.device_ptr(stream), c.device_ptr_mut(stream));
    let (a, c) = (a as *const f32, c as *mut f32);
    // SAFETY: both buffers have `m * n` elements, and the factors are on the host.
    let status =
        unsafe { sys::cublasSgeam(handle, TRANSPOSED, AS_IS, m, n, &1.0, a, n, &0.0, c, m, c, m) };
    Ok(status.result()?)
}

/// Queues the transpose into its argument.
type Transpose<'a> = &'a dyn Fn(&mut CudaSlice<f32>) -> Result<()>;

/// Checks each version, and then times it.
fn compare(lab: &mut Lab, matrix: &Matrix) -> Result<Comparison> {
    let (width, height) = (matrix.width, matrix.height);
    let (stream, expected) = (lab.stream(), matrix.transposed());
    let in_dev = stream.clone_htod(&matrix.elements)?;

    let mut comparison = Comparison::default();
    let has_cublas = comparison.peer_needs("cublasSgeam", lab.require_library("cublas"));
    let mut trial = |role, name, transpose: Transpose| -> Result<()> {
        let mut out = vec![f32::NAN; width * height];
        let mut out_dev = stream.clone_htod(&out)?;
        transpose(&mut out_dev)?;
        stream.memcpy_dtoh(&out_dev, &mut out)?;
        lab.check_all(format!("{name}, {width} x {height}"), &out, &expected);
        comparison.time(lab, role, name, || transpose(&mut out_dev))
    };

    let padded = transpose::load(&stream, "transpose_padded")?;
    trial(Role::Book, "transpose_padded", &|out| {
        transpose::launch(&stream, &padded, (width, height), &in_dev, out)
    })?;

    let module = stream.context().load_module(Ptx::from_src(TRANSPOSE_TUNED.ptx()?))?;
    let (across, down) = (width.div_ceil(TILE), height.div_ceil(TILE));
    for (role, name, grid) in [
        (Role::Step, "transpose_quads", (across, down)),
        (Role::Tuned, "transpose_downwards", (down, across)),
    ] {
        let kernel = module.load_function(name)?;
        trial(role, name, &|out| launch(&stream, &kernel, grid, (width, height), &in_dev, out))?;
    }

    if has_cublas.is_some() {
        let blas = CudaBlas::new(stream.clone())?;
        trial(Role::Peer, "cublasSgeam", &|out| with_cublas(&blas, (width, height), &in_dev, out))?;
    }
    Ok(comparison)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 12 * n * n, device: 8 * n * n });
    let n = lab.size(Sizes { gpu: 8192, emulator: 256, max: 1 << 14 })?;
    require_multiple(n, QUAD)?;
    // Neither side of the first matrix is a multiple of the tile's.
    compare(lab, &Matrix::random(140, 76))?;
    println!("{n} x {n} f32");
    compare(lab, &Matrix::random(n, n))?.report(lab, Some(2 * n * n * size_of::<f32>()))
}
