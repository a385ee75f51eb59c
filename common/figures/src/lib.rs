//! Results to look at and to reuse: plots, pictures, animations, arrays and a progress bar.
//!
//! A file appears whole or not at all. This crate is apart from `common`, so that only the lessons
//! which draw something wait for it to build.

mod field;
mod file;
mod image;
#[cfg(feature = "npy")]
mod npy;
mod plot;
mod progress;

pub use field::{Animation, Colours};
pub use file::save_text;
pub use image::Image;
#[cfg(feature = "npy")]
pub use npy::save_npy;
pub use plot::{Axis, Plot};
pub use progress::Progress;
