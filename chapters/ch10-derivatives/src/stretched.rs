//! The same derivative on a mesh whose points crowd together in places. The work is in
//! `tiled.rs`, and only the weights differ.
//!
//! `cargo run -p ch10-derivatives -- finite-difference-stretched --stretch 0.8`

use anyhow::Result;
use common::Tolerance::Absolute;
use common::{Bytes, Lab, Precision, Real, Sizes};

use crate::problem::{MAX_POINTS, MIN_POINTS, Spacing};
use crate::tiled::{self, VARIANTS};
use crate::{convergence, trial};

const SIZES: Sizes = Sizes { gpu: 64, emulator: 32, max: MAX_POINTS };
const SMALL_TILE: usize = 4;
const DEFAULT_STRETCH: f64 = 0.5;

/// The method's largest error at the default stretch, on 32, 64 and 128 points.
const KNOWN_ERRORS: [f64; 3] = [1.84e-4, 8.21e-7, 3.25e-9];

fn check_mesh(lab: &mut Lab, m: usize, spacing: Spacing) {
    let x: Vec<f64> = (0..m).map(|i| spacing.point(i, m).0).collect();
    lab.check("the coordinate rises", x.is_sorted_by(|a, b| a < b));
    lab.check_all_close("the mesh's ends", &[x[0], x[m - 1]], [0.0, 1.0], Absolute(1e-15));
}

fn compare<T: Real>(lab: &mut Lab, m: usize, spacing: Spacing) -> Result<()> {
    trial::compare::<T>(lab, m, spacing, SMALL_TILE)?;
    let (even, unstretched) = (Spacing::Uniform, Spacing::Stretched(0.0));
    let modules = [tiled::load(&lab.stream(), even)?, tiled::load(&lab.stream(), unstretched)?];
    for variant in VARIANTS {
        let (problem, uniform) =
            convergence::differentiate::<T>(lab, &modules[0], variant, m, even)?;
        let (_, without_stretch) =
            convergence::differentiate::<T>(lab, &modules[1], variant, m, unstretched)?;
        let rounding = Absolute(problem.rounding_error::<T>());
        let what = format!("{} with no stretch", variant.name());
        lab.check_all_close(what, &without_stretch, uniform, rounding);
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|m| Bytes { host: 24 * m.pow(3), device: 32 * m.pow(3) });
    let m = lab.size_at_least(MIN_POINTS, SIZES)?;
    let stretch = lab.option("stretch", DEFAULT_STRETCH, 0.0..=0.9)?;
    let spacing = Spacing::Stretched(stretch);
    check_mesh(lab, m, spacing);
    match lab.precision() {
        Some(Precision::F64) => compare::<f64>(lab, m, spacing)?,
        _ => compare::<f32>(lab, m, spacing)?,
    }
    print!("at the default stretch, ");
    convergence::check(lab, Spacing::Stretched(DEFAULT_STRETCH), KNOWN_ERRORS)?;
    convergence::plot(lab, "order-stretched.svg", spacing)
}
