//! A second, huge sphere is the ground. A ray now keeps the nearest of its hits.
//!
//! `cargo run -p ch12-ray-tracer -- two-spheres --out pictures`

use anyhow::Result;
use common::Lab;
use kernels::ch12::FIRST_RAYS;

use crate::stage::Stage;
use crate::tracer::{Material, grey, vec3};

/// The ground's index in the scenes that follow.
pub const GROUND: usize = 1;

pub fn stage() -> Stage {
    let mut stage = super::normal::stage();
    stage.scene.add_sphere(vec3(0.0, -100.5, -1.0), 100.0, Material::matte(grey(0.5)));
    Stage { kernel: (FIRST_RAYS, "two_spheres"), mean: Some([0.5873, 0.8391, 0.8028]), ..stage }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    stage().run(lab, "two-spheres").map(drop)
}
