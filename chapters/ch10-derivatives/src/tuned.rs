//! The derivative from a window in registers, beside the book's tiles and a plain copy.
//!
//! `cargo run --release -p ch10-derivatives -- derivative-x-tuned`, and likewise for y and z

use anyhow::Result;
use common::Tolerance::Absolute;
use common::{Bytes, Comparison, Lab, Role, Sizes, require_multiple, shape};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch10::DERIVATIVE_TUNED;

use crate::finite_difference::SMALL_TILE;
use crate::problem::{Axis, HALO, MAX_POINTS, MIN_POINTS, Problem, Spacing};
use crate::tiled::{self, Derivative, VARIANTS};
use crate::trial::check_cosine;

/// The floats in a quad, and also the points along the axis that a thread makes.
const QUAD: usize = 4;

/// The threads in a block of `across_rows`, and the lines in one of `along_rows`.
const BLOCK: usize = 128;
const ROWS_PER_BLOCK: usize = 4;

/// A kernel for one uniform mesh, whose sides are multiples of 4.
struct Window {
    kernel: CudaFunction,
    config: LaunchConfig,
    points: usize,
    m: i32,
    /// The lines along x, or else the quads in a layer across the axis.
    breadth: usize,
    weights: [f32; HALO],
}

impl Window {
    fn new(stream: &CudaStream, problem: Problem) -> Result<Self> {
        let (m, lines, stride) = (problem.m(), problem.len() / problem.m(), problem.stride());
        let (name, breadth, config) = if problem.axis == Axis::X {
            ("along_rows", lines, shape(lines.div_ceil(ROWS_PER_BLOCK), (m / QUAD, ROWS_PER_BLOCK)))
        } else {
            let layer = stride / QUAD;
            ("across_rows", layer, shape((layer.div_ceil(BLOCK), m / QUAD, lines / stride), BLOCK))
        };
        let module = stream.context().load_module(Ptx::from_src(DERIVATIVE_TUNED.ptx()?))?;
        let kernel = module.load_function(name)?;
        let weights = problem.weights()[0].map(|weight| weight as f32);
        Ok(Self { kernel, config, points: problem.len(), m: m.try_into()?, breadth, weights })
    }

    fn queue(&self, f: &CudaSlice<f32>, df: &mut CudaSlice<f32>) -> Result<()> {
        assert_eq!([f.len(), df.len()], [self.points; 2]);
        let mut launch = f.stream().launch_builder(&self.kernel);
        launch.arg(f).arg(df).arg(&self.m).arg(&self.breadth).arg(&self.weights);
        // SAFETY: both buffers have the problem's shape, from which the launch's follows.
        unsafe { launch.launch(self.config) }?;
        Ok(())
    }
}

const SIZES: Sizes = Sizes { gpu: 512, emulator: 32, max: MAX_POINTS };
const PEER: &str = "device copy";

/// On a box whose sides all differ, the cosine tests the method and noise tests the indexing.
fn check_box(lab: &mut Lab, axis: Axis) -> Result<()> {
    let stream = lab.stream();
    let problem = Problem { shape: [36, 44, 28], axis, spacing: Spacing::Uniform };
    let window = Window::new(&stream, problem)?;
    let differentiate = |f: &[f32]| -> Result<Vec<f32>> {
        let mut df_dev = stream.clone_htod(&vec![f32::NAN; f.len()])?;
        window.queue(&stream.clone_htod(f)?, &mut df_dev)?;
        Ok(stream.clone_dtoh(&df_dev)?)
    };
    let df = differentiate(&problem.cosine())?;
    check_cosine(lab, "the window", problem, &df, problem.truncation_error());

    let (noise, rounding) = (problem.noise(), Absolute(problem.noise_error::<f32>()));
    lab.check_all_close("the box", &differentiate(&noise)?, problem.reference(&noise), rounding);
    Ok(())
}

fn run(lab: &mut Lab, axis: Axis) -> Result<()> {
    lab.needs(|m| Bytes { host: 12 * m.pow(3), device: 24 * m.pow(3) });
    let (stream, m) = (lab.stream(), lab.size_at_least(MIN_POINTS, SIZES)?);
    require_multiple(m, QUAD)?;
    check_box(lab, axis)?;

    let cube = Problem { shape: [m; 3], axis, spacing: Spacing::Uniform };
    let f = cube.noise::<f32>();
    let expected = cube.reference(&f);
    let rounding = Absolute(cube.noise_error::<f32>());
    let mut comparison = Comparison::default();

    // The last of the book's kernels for an axis has the large tile.
    let variant = VARIANTS.into_iter().rfind(|variant| variant.axis == axis);
    let variant = variant.expect("each axis has kernels");
    let module = tiled::load(&stream, cube.spacing)?;
    let mut book = Derivative::new(&stream, &module, variant, cube, SMALL_TILE, &f)?;
    let mut df = book.compute()?;
    lab.check_all_close("the tile", &df, &expected, rounding);
    comparison.time(lab, Role::Book, "large shared tile", || book.queue())?;

    let (f_dev, mut df_dev) = (stream.clone_htod(&f)?, stream.alloc_zeros(f.len())?);
    stream.memcpy_dtod(&f_dev, &mut df_dev)?;
    stream.memcpy_dtoh(&df_dev, &mut df)?;
    lab.check_all(PEER, &df, &f);
    comparison.time(lab, Role::Peer, PEER, || Ok(stream.memcpy_dtod(&f_dev, &mut df_dev)?))?;

    let window = Window::new(&stream, cube)?;
    window.queue(&f_dev, &mut df_dev)?;
    stream.memcpy_dtoh(&df_dev, &mut df)?;
    lab.check_all_close("the window", &df, &expected, rounding);
    comparison.time(lab, Role::Tuned, "register window", || window.queue(&f_dev, &mut df_dev))?;

    println!("{m}^3 points of f32, along {axis:?}");
    comparison.report(lab, Some(2 * size_of_val(&*f)))
}

pub fn along_x(lab: &mut Lab) -> Result<()> {
    run(lab, Axis::X)
}

pub fn along_y(lab: &mut Lab) -> Result<()> {
    run(lab, Axis::Y)
}

pub fn along_z(lab: &mut Lab) -> Result<()> {
    run(lab, Axis::Z)
}
