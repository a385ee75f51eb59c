//! The sky goes dark, and two triangles make a lamp. Few paths find it, so many more are needed.
//!
//! `cargo run -p ch12-ray-tracer -- lights --out pictures`

use anyhow::Result;
use common::Lab;
use kernels::ch12::PATHS;

use crate::stage::Stage;
use crate::tracer::{Material, View, grey, vec3};

pub fn stage() -> Stage {
    let mut stage = super::dielectric::stage();
    let scene = &mut stage.scene;
    let [a, b, c, d] =
        [(-1.0, 0.0), (1.0, 0.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| vec3(x, 1.5, z));
    scene.add_triangle([a, b, c], Material::light(grey(5.0)));
    scene.add_triangle([a, c, d], Material::light(grey(5.0)));
    scene.daylight = 0.0;
    let (from, at) = (vec3(0.0, 0.0, 4.0), vec3(0.0, 1.0, -1.0));
    scene.view = View { from, at, degrees: 60.0, ..View::default() };
    Stage {
        kernel: (PATHS, "lights"),
        samples: Some((10_000, 8)),
        mean: Some([0.1739, 0.1738, 0.1149]),
        noise: 5.0,
        ..stage
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    stage().run(lab, "lights").map(drop)
}
