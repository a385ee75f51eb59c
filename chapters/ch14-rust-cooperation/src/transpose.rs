//! Two transposes in Rust, beside chapter 5's tuned CUDA C++.
//!
//! `cargo run --release -p ch14-rust-cooperation -- rust-transpose`

use anyhow::Result;
use common::{Bytes, Comparison, Lab, Role, Sizes, cover, require_multiple, shape};
use cudarc::driver::{CudaFunction, CudaSlice, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch05::TRANSPOSE_TUNED;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::device::transpose::{ROWS, SIDE, TILE, transpose_own, transpose_quads};

/// The width and the height of the input.
type Size = [usize; 2];

fn with_own(
    [width, height]: Size,
    input: &CudaSlice<f32>,
    output: &mut CudaSlice<f32>,
) -> Result<()> {
    let config = cover((height, width), (SIDE, SIDE));
    transpose_own(input.stream(), config, (input, [width, height]), (output, [height, width]))
}

/// The launch of both kernels that move quads.
fn large_tiles([width, height]: Size) -> LaunchConfig {
    assert!(width.is_multiple_of(4) && height.is_multiple_of(4));
    shape((height.div_ceil(TILE), width.div_ceil(TILE)), (TILE / 4, ROWS))
}

fn with_quads(size: Size, input: &CudaSlice<f32>, output: &mut CudaSlice<f32>) -> Result<()> {
    transpose_quads(input.stream(), large_tiles(size), input, output, size[0], size[1])
}

fn with_cpp(
    kernel: &CudaFunction,
    size: Size,
    input: &CudaSlice<f32>,
    output: &mut CudaSlice<f32>,
) -> Result<()> {
    assert!(input.len() == size[0] * size[1] && output.len() == input.len());
    let (width, height) = (u32::try_from(size[0])?, u32::try_from(size[1])?);
    let mut launch = input.stream().launch_builder(kernel);
    launch.arg(input).arg(output).arg(&width).arg(&height);
    // SAFETY: both arrays have `width * height` elements, and each side is whole quads.
    unsafe { launch.launch(large_tiles(size)) }?;
    Ok(())
}

/// Queues the transpose into its argument.
type Transpose<'a> = &'a dyn Fn(&mut CudaSlice<f32>) -> Result<()>;

/// Checks each version, and then times it.
fn compare(lab: &mut Lab, size: Size) -> Result<Comparison> {
    let (stream, [width, height]) = (lab.stream(), size);
    let matrix: Vec<f32> = SmallRng::seed_from_u64(5).random_iter().take(width * height).collect();
    let expected =
        Vec::from_iter((0..width).flat_map(|x| matrix[x..].iter().step_by(width)).copied());
    let input = stream.clone_htod(&matrix)?;
    let module = stream.context().load_module(Ptx::from_src(TRANSPOSE_TUNED.ptx()?))?;
    let tuned = module.load_function("transpose_downwards")?;

    let mut comparison = Comparison::default();
    let mut trial = |role, name, transpose: Transpose| -> Result<()> {
        let mut out = vec![f32::NAN; width * height];
        let mut out_dev = stream.clone_htod(&out)?;
        transpose(&mut out_dev)?;
        stream.memcpy_dtoh(&out_dev, &mut out)?;
        lab.check_all(format!("{name}, {width} x {height}"), &out, &expected);
        comparison.time(lab, role, name, || transpose(&mut out_dev))
    };
    trial(Role::Book, "transpose_own", &|out| with_own(size, &input, out))?;
    trial(Role::Tuned, "transpose_quads", &|out| with_quads(size, &input, out))?;
    trial(Role::Peer, "tuned CUDA C++", &|out| with_cpp(&tuned, size, &input, out))?;
    Ok(comparison)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 12 * n * n, device: 8 * n * n });
    let n = lab.size(Sizes { gpu: 8192, emulator: 256, max: 1 << 14 })?;
    require_multiple(n, 4)?;
    // A square would hide a mix-up of width and height, and whole tiles a missing guard.
    compare(lab, [140, 76])?;
    println!("{n} x {n} f32");
    compare(lab, [n, n])?.report(lab, Some(2 * n * n * size_of::<f32>()))
}
