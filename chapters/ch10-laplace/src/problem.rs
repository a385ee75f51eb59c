//! The mesh and its boundary, when to stop, and what any solver must come to.

use std::f64::consts::PI;
use std::time::{Duration, Instant};

use anyhow::Result;
use common::Tolerance::{self, Absolute};
use common::{Bytes, Lab, Sizes};
use figures::Progress;

pub const SIZES: Sizes = Sizes { gpu: 8192, emulator: 128, max: 16384 };

/// A smaller mesh is all boundary.
pub const MIN_POINTS: usize = 3;

/// How far rounding may take a solver from the host's.
pub const ROUNDING: Tolerance = Absolute(1e-6);

/// The residuals of some square meshes after these sweeps.
const MILESTONES: [usize; 4] = [10, 20, 50, 100];
const KNOWN_RESIDUALS: [(usize, [f32; 4]); 3] = [
    (128, [0.023519, 0.011887, 0.004767, 0.002376]),
    (4096, [0.023564, 0.011931, 0.004811, 0.002420]),
    (8192, [0.023564, 0.011931, 0.004812, 0.002420]),
];

/// ∇²u = 0 on the unit square, where u = sin πx · e^(−πy) on the boundary, and so everywhere.
#[derive(Clone, Copy, PartialEq)]
pub struct Problem {
    pub nx: usize,
    pub ny: usize,
    pub tolerance: f32,
    pub max_sweeps: usize,
}

pub struct Solution {
    pub field: Vec<f32>,
    /// One for each sweep.
    pub residuals: Vec<f32>,
    pub time: Duration,
}

impl Problem {
    pub fn from_options(lab: &Lab) -> Result<Self> {
        // Too many rows are refused below, and must not overflow this count before that.
        let rows: Option<usize> = lab.parsed_option("rows")?;
        let points = move |nx: usize| nx * rows.unwrap_or(nx).min(SIZES.max);
        lab.needs(move |nx| Bytes { host: 16 * points(nx), device: 12 * points(nx) });
        let nx = lab.size_at_least(MIN_POINTS, SIZES)?;
        Ok(Self {
            nx,
            ny: lab.option("rows", nx, MIN_POINTS..=SIZES.max)?,
            tolerance: lab.option("tolerance", 1e-5, 0.0..=1.0)?,
            max_sweeps: lab.option("sweeps", lab.by_device(100, 20), 1..=10_000_000)?,
        })
    }

    fn exact_row(self, j: usize) -> impl Iterator<Item = f32> {
        let decay = (-PI * j as f64 / (self.ny - 1) as f64).exp();
        (0..self.nx).map(move |i| ((PI * i as f64 / (self.nx - 1) as f64).sin() * decay) as f32)
    }

    pub fn exact(self) -> impl Iterator<Item = f32> {
        (0..self.ny).flat_map(move |j| self.exact_row(j))
    }

    /// The first and last rows as they must be, and zero between them.
    pub fn start(self) -> Vec<f32> {
        let between = std::iter::repeat_n(0.0, self.nx * (self.ny - 2));
        self.exact_row(0).chain(between).chain(self.exact_row(self.ny - 1)).collect()
    }

    /// Calls `sweep` until the residual that it returns is small enough. Gives every residual, and
    /// the time that the sweeps took.
    pub fn iterate(
        self,
        name: &str,
        mut sweep: impl FnMut() -> Result<f32>,
    ) -> Result<(Vec<f32>, Duration)> {
        let (progress, start) = (Progress::new(name, self.max_sweeps), Instant::now());
        let mut residuals = Vec::new();
        for _ in 0..self.max_sweeps {
            let residual = sweep()?;
            residuals.push(residual);
            progress.advance(1);
            if residual <= self.tolerance {
                break;
            }
        }
        Ok((residuals, start.elapsed()))
    }

    /// Checks a solution against the host's, and against the residuals known for this mesh.
    pub fn check(self, lab: &mut Lab, name: &str, solution: &Solution, host: &Solution) {
        let Solution { field, residuals, .. } = solution;
        let name = format!("{name} on {} x {}", self.nx, self.ny);
        lab.check_all_close(format!("{name}: field"), field, &host.field, ROUNDING);
        lab.check_all_close(format!("{name}: residuals"), residuals, &host.residuals, ROUNDING);
        for (sweep, &residual) in (1..).zip(residuals) {
            self.check_residual(lab, &name, sweep, residual);
        }
    }

    /// Checks the residual of a sweep, if it is one of those known for this mesh.
    pub fn check_residual(self, lab: &mut Lab, name: &str, sweep: usize, residual: f32) {
        let known = KNOWN_RESIDUALS.iter().find(|(side, _)| (self.nx, self.ny) == (*side, *side));
        let milestone = MILESTONES.iter().position(|&milestone| milestone == sweep);
        if let Some(((_, known), k)) = known.zip(milestone) {
            lab.check_close(format!("{name}: sweep {sweep}"), residual, known[k], Absolute(2e-6));
        }
    }
}
