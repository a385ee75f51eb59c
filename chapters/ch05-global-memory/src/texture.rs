//! Samples a texture between its texels and beyond its edges, and then turns an image with one.
//!
//! `cargo run --release -p ch05-global-memory -- texture`

use std::sync::Arc;

use anyhow::Result;
use common::Tolerance::Absolute;
use common::{Bytes, Lab, Sizes, Table, cell, cover};
use cudarc::driver::sys::CU_TRSF_NORMALIZED_COORDINATES;
use cudarc::driver::sys::CUaddress_mode::{self, *};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch05::TEXTURE;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::texture_object::{Texture, pitch, pitched};

/// The cosine and the sine of the turn, which is about 37 degrees.
const TURN: (f32, f32) = (0.8, 0.6);

fn load(stream: &CudaStream, name: &str) -> Result<CudaFunction> {
    let module = stream.context().load_module(Ptx::from_src(TEXTURE.ptx()?))?;
    Ok(module.load_function(name)?)
}

/// What a texture of one `row` gives at each of `places`, which count texels.
fn sample(
    stream: &Arc<CudaStream>,
    row: &[f32],
    edge: CUaddress_mode,
    places: &[f32],
) -> Result<Vec<f32>> {
    let row_dev = stream.clone_htod(&pitched(row, row.len()))?;
    // Wrap and mirror work only with normalised coordinates.
    let texture = Texture::new(&row_dev, row.len(), edge, CU_TRSF_NORMALIZED_COORDINATES)?;
    let places = Vec::from_iter(places.iter().map(|x| x / row.len() as f32));

    let (kernel, n) = (load(stream, "sample")?, places.len());
    let places_dev = stream.clone_htod(&places)?;
    let mut out_dev = stream.clone_htod(&vec![f32::NAN; n])?;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&texture.handle).arg(&places_dev).arg(&mut out_dev).arg(&n);
    // SAFETY: both arrays have `n` elements, and the texture outlives the kernel.
    unsafe { launch.launch(cover(n, 32)) }?;
    Ok(stream.clone_dtoh(&out_dev)?)
}

/// The two ways in which a kernel can be given an image.
#[derive(Clone, Copy)]
enum Source<'a> {
    Buffer(&'a CudaSlice<f32>),
    Texture(&'a Texture<'a>),
}

/// Queues the turn of an image of `n` x `n`, by the kernel that suits its `source`.
fn turn(kernel: &CudaFunction, source: Source, n: usize, out: &mut CudaSlice<f32>) -> Result<()> {
    assert_eq!(out.len(), n * n);
    let (stream, pitch, side) = (out.stream().clone(), pitch(n), i32::try_from(n)?);
    let mut launch = stream.launch_builder(kernel);
    match source {
        Source::Buffer(texels) => launch.arg(texels).arg(&pitch),
        Source::Texture(texture) => launch.arg(&texture.handle),
    };
    launch.arg(out).arg(&side).arg(&TURN.0).arg(&TURN.1);
    // SAFETY: both images are `n` x `n`, and the kernels clamp what they read.
    unsafe { launch.launch(cover((n, n), (16, 16))) }?;
    Ok(())
}

/// The turned image, worked out in `f64`.
fn turned(image: &[f32], n: usize) -> Vec<f32> {
    let (cosine, sine, middle) = (f64::from(TURN.0), f64::from(TURN.1), (n - 1) as f64 / 2.0);
    let texel = |x: f64, y: f64| image[(y as usize).min(n - 1) * n + (x as usize).min(n - 1)];
    let blended = |index| {
        let (x, y) = ((index % n) as f64 - middle, (index / n) as f64 - middle);
        let (x, y) = (middle + cosine * x - sine * y, middle + sine * x + cosine * y);
        let (i, j) = (x.floor(), y.floor());
        let along = |j| (i + 1.0 - x) * texel(i, j) as f64 + (x - i) * texel(i + 1.0, j) as f64;
        ((j + 1.0 - y) * along(j) + (y - j) * along(j + 1.0)) as f32
    };
    (0..n * n).map(blended).collect()
}

const ROW: [f32; 4] = [10.0, 20.0, 40.0, 80.0];
const PLACES: [f32; 7] = [-1.5, 0.5, 0.6, 1.0, 2.25, 4.0, 5.5];

/// What each address mode should give there. The weight of 0.1 at 0.6 becomes 26 / 256.
const EDGES: [(&str, CUaddress_mode, [f32; 7]); 4] = [
    ("clamp", CU_TR_ADDRESS_MODE_CLAMP, [10.0, 10.0, 11.015625, 15.0, 35.0, 80.0, 80.0]),
    ("border", CU_TR_ADDRESS_MODE_BORDER, [0.0, 10.0, 11.015625, 15.0, 35.0, 40.0, 0.0]),
    ("wrap", CU_TR_ADDRESS_MODE_WRAP, [40.0, 10.0, 11.015625, 15.0, 35.0, 45.0, 20.0]),
    ("mirror", CU_TR_ADDRESS_MODE_MIRROR, [20.0, 10.0, 11.015625, 15.0, 35.0, 80.0, 40.0]),
];

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 16 * n * pitch(n), device: 8 * n * pitch(n) });
    let n = lab.size(Sizes { gpu: 4096, emulator: 100, max: 1 << 13 })?;
    let stream = lab.stream();

    let mut table = Table::new(["x", "-1.5", "0.5", "0.6", "1.0", "2.25", "4.0", "5.5"]);
    for (name, edge, expected) in EDGES {
        let got = sample(&stream, &ROW, edge, &PLACES)?;
        lab.check_all(name, &got, expected);
        table.row([name.into()].into_iter().chain(got.iter().map(f32::to_string)));
    }
    println!("the texels {ROW:?}\n{table}\n");

    let image: Vec<f32> = SmallRng::seed_from_u64(5).random_iter().take(n * n).collect();
    let (image_dev, expected) = (stream.clone_htod(&pitched(&image, n))?, turned(&image, n));
    let texture = Texture::new(&image_dev, n, CU_TR_ADDRESS_MODE_CLAMP, 0)?;

    // Texels differ by less than 1, so an error in a coordinate or a weight is at most as large in
    // the result. Each coordinate is rounded a few times. A texture also rounds two weights and
    // their product, which counts twice, by half of a 256th each.
    let rounding = 4.0 * n as f64 * f64::from(f32::EPSILON);
    let mut table = Table::new(["kernel", "largest error", "ms", "warp instructions"]);
    for (name, source, tolerance) in [
        ("turn_by_hand", Source::Buffer(&image_dev), rounding),
        ("turn_with_texture", Source::Texture(&texture), rounding + 2.0 / 256.0),
    ] {
        let kernel = load(&stream, name)?;
        let mut out_dev = stream.clone_htod(&vec![f32::NAN; n * n])?;
        turn(&kernel, source, n, &mut out_dev)?;
        let out = stream.clone_dtoh(&out_dev)?;
        lab.check_all_close(name, &out, &expected, Absolute(tolerance));

        let error = out.iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        let ms = lab.time(|| turn(&kernel, source, n, &mut out_dev))?.ms();
        let instructions = lab.counters()?.map(|counters| counters.warp_instructions as f64);
        table.row([name, &format!("{error:.6}"), &cell(ms, 4), &cell(instructions, 0)]);
    }
    println!("{n} x {n} f32\n{table}");
    Ok(())
}
