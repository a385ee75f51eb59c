//! Each pixel sends a ray from the eye, and takes the colour of the sky in that direction.
//!
//! `cargo run -p ch12-ray-tracer -- ray --out pictures`

use anyhow::Result;
use common::Lab;
use kernels::ch12::FIRST_RAYS;

use crate::stage::{Reference, Stage};

pub fn stage() -> Stage {
    Stage {
        kernel: (FIRST_RAYS, "ray"),
        reference: Reference::OfRay(|_, ray, _| ray.sky()),
        mean: Some([0.7493, 0.8496, 1.0000]),
        ..super::ppm_example::stage()
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    stage().run(lab, "ray").map(drop)
}
