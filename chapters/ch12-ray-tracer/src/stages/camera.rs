//! The same scene, from above and to the left, through a narrower angle.
//!
//! `cargo run -p ch12-ray-tracer -- camera --out pictures`

use anyhow::Result;
use common::Lab;
use kernels::ch12::PATHS;

use crate::stage::Stage;
use crate::tracer::{View, vec3};

pub fn stage() -> Stage {
    let mut stage = super::dielectric::stage();
    stage.scene.view = View { from: vec3(-2.0, 2.0, 1.0), degrees: 20.0, ..stage.scene.view };
    Stage { kernel: (PATHS, "camera"), mean: Some([0.3038, 0.3966, 0.1521]), ..stage }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    stage().run(lab, "camera").map(drop)
}
