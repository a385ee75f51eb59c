//! Rays start all over a wide lens, so only the middle sphere is sharp.
//!
//! `cargo run -p ch12-ray-tracer -- defocus-blur --out pictures`

use anyhow::Result;
use common::Lab;
use kernels::ch12::PATHS;

use crate::stage::Stage;
use crate::tracer::vec3;

pub fn stage() -> Stage {
    let mut stage = super::camera::stage();
    let view = &mut stage.scene.view;
    view.from = vec3(3.0, 3.0, 2.0);
    view.aperture = 2.0;
    view.focus = (view.at - view.from).length();
    Stage { kernel: (PATHS, "defocus_blur"), mean: Some([0.3828, 0.4900, 0.0712]), ..stage }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    stage().run(lab, "defocus-blur").map(drop)
}
