//! Each sphere has a material of its own. Two are metal, which reflects with some fuzz.
//!
//! `cargo run -p ch12-ray-tracer -- metal --out pictures`

use anyhow::Result;
use common::Lab;
use kernels::ch12::PATHS;

use super::sphere::MIDDLE;
use super::two_spheres::GROUND;
use crate::stage::Stage;
use crate::tracer::{Material, grey, rgb, vec3};

// The new spheres' indices in the scenes that follow.
pub const RIGHT: usize = 2;
pub const LEFT: usize = 3;

pub fn stage() -> Stage {
    let mut stage = super::diffuse::stage();
    let scene = &mut stage.scene;
    scene.repaint(MIDDLE, Material::matte(rgb(0.8, 0.3, 0.3)));
    scene.repaint(GROUND, Material::matte(rgb(0.8, 0.8, 0.0)));
    scene.add_sphere(vec3(1.0, 0.0, -1.0), 0.5, Material::metal(rgb(0.8, 0.6, 0.2), 1.0));
    scene.add_sphere(vec3(-1.0, 0.0, -1.0), 0.5, Material::metal(grey(0.8), 0.3));
    Stage { kernel: (PATHS, "metal"), mean: Some([0.4415, 0.4619, 0.3660]), ..stage }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    stage().run(lab, "metal").map(drop)
}
