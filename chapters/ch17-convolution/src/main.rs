//! Filters for pictures: halos, constant memory, register windows and separable filters.

mod filter;
mod landscape;
mod picture;
mod picture_file;
mod plane;
mod separable;
mod tuned;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("picture", "blur, sharpen and outline a picture", picture::run).option(
                "picture",
                "FILE",
                "A PNG or JPEG file to filter, in place of the built-in picture",
            ),
            Program::new("convolution-tuned", "five kernels, beside a copy", tuned::run),
            Program::new("separable", "a square filter as two passes", separable::run),
        ],
    )
}
