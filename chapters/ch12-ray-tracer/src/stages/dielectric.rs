//! The left sphere becomes a bubble of glass, which reflects some rays and refracts the rest.
//!
//! `cargo run -p ch12-ray-tracer -- dielectric --out pictures`

use anyhow::Result;
use common::Lab;
use kernels::ch12::PATHS;

use super::metal::{LEFT, RIGHT};
use super::sphere::MIDDLE;
use crate::stage::Stage;
use crate::tracer::{Material, rgb};

pub fn stage() -> Stage {
    let mut stage = super::metal::stage();
    let scene = &mut stage.scene;
    scene.repaint(MIDDLE, Material::matte(rgb(0.1, 0.2, 0.5)));
    scene.repaint(RIGHT, Material::metal(rgb(0.8, 0.6, 0.2), 0.0));
    scene.repaint(LEFT, Material::glass());
    scene.add_sphere(scene.spheres[LEFT].centre, -0.45, Material::glass());
    Stage { kernel: (PATHS, "dielectric"), mean: Some([0.4230, 0.5120, 0.4197]), ..stage }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    stage().run(lab, "dielectric").map(drop)
}
