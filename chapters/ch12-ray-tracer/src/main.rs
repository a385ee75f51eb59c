//! A ray tracer, grown in stages from a gradient to a tuned path tracer.

mod checks;
mod device;
mod film;
mod grid;
mod picture;
mod stage;
mod stages;
mod tracer;

use std::process::ExitCode;

use common::Program;
use stages::*;

fn main() -> ExitCode {
    let sampled = |name, about, body| {
        Program::new(name, about, body)
            .option("samples", "N", "Rays for each pixel, from `antialias` on")
            .option("seed", "N", "Chooses the random rays, and the small spheres of the cover")
    };
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("ppm-example", "a thread for each pixel, and a file", ppm_example::run),
            Program::new("ray", "a ray for each pixel, into the sky", ray::run),
            Program::new("sphere", "something to hit", sphere::run),
            Program::new("normal", "which way the surface faces", normal::run),
            Program::new("two-spheres", "the nearest of several hits", two_spheres::run),
            sampled("antialias", "many random rays for each pixel", antialias::run),
            sampled("diffuse", "rays that bounce", diffuse::run),
            sampled("metal", "materials, and reflection", metal::run),
            sampled("dielectric", "glass", dielectric::run),
            sampled("camera", "a camera that can stand anywhere", camera::run),
            sampled("defocus-blur", "a lens", defocus_blur::run),
            sampled("cover", "hundreds of spheres", cover::run),
            sampled("triangle", "a second kind of shape", triangle::run),
            sampled("lights", "lamps in place of the sky", lights::run),
            sampled("texture", "a chequered floor", texture::run),
            sampled("tuned", "the cover again, as fast as it will go", tuned::run)
                .flag("fastest", "Leave out the slower kernels of `tuned`"),
        ],
    )
}
