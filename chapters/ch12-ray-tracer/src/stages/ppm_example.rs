//! A thread for each pixel paints a gradient, and the host writes it to a file.
//!
//! `cargo run -p ch12-ray-tracer -- ppm-example --out pictures`

use anyhow::Result;
use common::Lab;
use kernels::ch12::FIRST_RAYS;

use crate::checks::BOOK_WIDTH;
use crate::picture::Encoding;
use crate::stage::{Reference, Stage};
use crate::tracer::{Scene, rgb};

pub fn stage() -> Stage {
    Stage {
        kernel: (FIRST_RAYS, "ppm_example"),
        scene: Scene::new(),
        reference: Reference::OfPlace(|place| rgb(place.u, place.v, 0.2)),
        width: (BOOK_WIDTH, BOOK_WIDTH),
        samples: None,
        encoding: Encoding::Linear,
        mean: Some([0.5013, 0.5025, 0.2000]),
        noise: 0.0,
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    stage().run(lab, "ppm-example").map(drop)
}
