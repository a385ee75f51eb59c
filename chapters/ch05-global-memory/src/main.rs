//! Global memory: describing arrays, coalescing, the kinds of load, and textures.

mod array_descriptors;
mod loads;
mod sweep;
mod texture;
mod texture_object;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new(
                "array-descriptors",
                "the price of a flexible array",
                array_descriptors::run,
            ),
            Program::new("offset", "a warp that starts off a boundary", sweep::offset),
            Program::new("stride", "a warp whose elements are spread out", sweep::stride),
            Program::new("loads", "five ways to load a value", loads::run),
            Program::new("texture", "an image read between its texels", texture::run),
        ],
    )
}
