//! Ten sweeps in one trip through memory, beside the book's sweep and a fused one.
//!
//! `cargo run --release -p ch10-laplace -- jacobi-tuned`

use std::sync::Arc;

use anyhow::Result;
use common::{Bytes, Comparison, Lab, Role, require_multiple, shape};
use cudarc::driver::{
    CudaFunction, CudaModule, CudaSlice, CudaStream, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::Ptx;
use kernels::ch10::JACOBI_TUNED;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::host::Host;
use crate::laplace2d::Device;
use crate::problem::{MIN_POINTS, Problem, ROUNDING, SIZES};

/// The book looks at the residual after this many sweeps.
const ROUND: usize = 10;

/// The kernels' constants of the same names.
const QUAD: usize = 4;
const WARP_SIZE: usize = 32;
const ROWS: usize = 8;
const STRIP_ROWS: usize = 128;

/// The block of `sweep_fused`.
const BLOCK: usize = 256;

fn load(stream: &CudaStream) -> Result<Arc<CudaModule>> {
    Ok(stream.context().load_module(Ptx::from_src(JACOBI_TUNED.ptx()?))?)
}

/// Relaxes with a kernel that finds the residual too.
struct Fused {
    stream: Arc<CudaStream>,
    kernel: CudaFunction,
    config: LaunchConfig,
    sweeps_per_launch: usize,
    mesh: [i32; 2],
    old: CudaSlice<f32>,
    next: CudaSlice<f32>,
    residual: CudaSlice<f32>,
}

impl Fused {
    /// Starts from a field with rows of `nx` points, which must be whole quads.
    fn new(
        stream: &Arc<CudaStream>,
        module: &Arc<CudaModule>,
        sweeps_per_launch: usize,
        nx: usize,
        start: &[f32],
    ) -> Result<Self> {
        let ny = start.len() / nx;
        let (name, config) = if sweeps_per_launch == 1 {
            ("sweep_fused".into(), shape((nx.div_ceil(BLOCK), (ny - 2).div_ceil(ROWS)), BLOCK))
        } else {
            let own_lanes = WARP_SIZE - 2 * sweeps_per_launch.div_ceil(QUAD);
            let strips = (nx.div_ceil(own_lanes * QUAD), ny.div_ceil(STRIP_ROWS));
            (format!("sweep_{sweeps_per_launch}"), shape(strips, WARP_SIZE))
        };
        let old = stream.clone_htod(start)?;
        Ok(Self {
            stream: stream.clone(),
            kernel: module.load_function(&name)?,
            config,
            sweeps_per_launch,
            mesh: [nx.try_into()?, ny.try_into()?],
            next: stream.clone_dtod(&old)?,
            residual: stream.alloc_zeros(1)?,
            old,
        })
    }

    /// Queues a round of sweeps, which leaves the residual of its last.
    fn round(&mut self) -> Result<()> {
        let Self { stream, kernel, config, mesh: [nx, ny], old, next, residual, .. } = self;
        for launches_left in (0..ROUND / self.sweeps_per_launch).rev() {
            // Each launch can only raise the residual, so the last must find it at 0.
            if launches_left == 0 {
                stream.memset_zeros(residual)?;
            }
            let mut launch = stream.launch_builder(kernel);
            launch.arg(&*old).arg(&mut *next).arg(&*nx).arg(&*ny).arg(&mut *residual);
            // SAFETY: both fields have `nx * ny` elements, and each row is whole quads.
            unsafe { launch.launch(*config) }?;
            std::mem::swap(old, next);
        }
        Ok(())
    }
}

/// Several strips each way, none of which fits exactly.
const RAGGED: (usize, usize) = (236, 141);

/// Each kernel's role, its description, and the sweeps that one launch makes.
const VERSIONS: [(Role, &str, usize); 3] = [
    (Role::Peer, "fused sweep and residual", 1),
    (Role::Step, "2 sweeps a trip", 2),
    (Role::Tuned, "10 sweeps a trip", 10),
];

/// A round of single sweeps, and the residual of the last.
fn round(mut sweep: impl FnMut() -> Result<f32>) -> Result<f32> {
    (0..ROUND).try_fold(0.0, |_, _| sweep())
}

/// Checks a round of each version against the host's, and then times it.
fn compare(
    lab: &mut Lab,
    module: &Arc<CudaModule>,
    nx: usize,
    start: &[f32],
) -> Result<Comparison> {
    let (stream, mut host) = (lab.stream(), Host::new(nx, start.to_vec())?);
    let host_residual = round(|| Ok(host.sweep()))?;
    let check = |lab: &mut Lab, name: &str, residual: f32, field: Vec<f32>| {
        let what = format!("{name} on {nx} x {}", start.len() / nx);
        lab.check_close(format!("{what}: residual"), residual, host_residual, ROUNDING);
        lab.check_all_close(format!("{what}: field"), &field, &host.old, ROUNDING);
    };

    let mut comparison = Comparison::default();
    let name = "stencil, then reduction";
    let mut book = Device::new(&stream, "sweep_global", nx, start)?;
    check(lab, name, round(|| book.sweep())?, stream.clone_dtoh(&book.old)?);
    comparison.time(lab, Role::Book, name, || round(|| book.sweep()).map(drop))?;

    for (role, name, sweeps_per_launch) in VERSIONS {
        let mut fused = Fused::new(&stream, module, sweeps_per_launch, nx, start)?;
        fused.round()?;
        check(lab, name, stream.clone_dtoh(&fused.residual)?[0], stream.clone_dtoh(&fused.old)?);
        comparison.time(lab, role, name, || fused.round())?;
    }
    Ok(comparison.per(ROUND))
}

/// After ten sweeps, the book's field is still zero almost everywhere. Noise tests every point.
fn noise(points: usize) -> Vec<f32> {
    SmallRng::seed_from_u64(10).random_iter().take(points).collect()
}

/// The book's problem, whose residuals are known.
fn check_known_residuals(lab: &mut Lab, module: &Arc<CudaModule>) -> Result<()> {
    let problem = Problem { nx: 128, ny: 128, tolerance: 0.0, max_sweeps: 100 };
    let mut tuned = Fused::new(&lab.stream(), module, ROUND, problem.nx, &problem.start())?;
    for sweep in (ROUND..=problem.max_sweeps).step_by(ROUND) {
        tuned.round()?;
        let residual = lab.stream().clone_dtoh(&tuned.residual)?[0];
        problem.check_residual(lab, "10 sweeps a trip", sweep, residual);
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 20 * n * n, device: 20 * n * n });
    let n = lab.size_at_least(MIN_POINTS, SIZES)?;
    require_multiple(n, QUAD)?;
    let module = load(&lab.stream())?;
    check_known_residuals(lab, &module)?;
    compare(lab, &module, RAGGED.0, &noise(RAGGED.0 * RAGGED.1))?;
    println!("{n} x {n} points of f32; times are for one sweep");
    compare(lab, &module, n, &noise(n * n))?.report(lab, Some(2 * n * n * size_of::<f32>()))
}
