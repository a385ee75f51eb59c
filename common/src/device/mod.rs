//! What a program runs on: NVIDIA's driver and libraries, or the emulator.
//!
//! cudarc panics on a missing library or symbol, so each is looked for before cudarc is called.

mod backend;
pub(crate) mod driver;
pub(crate) mod library;

pub use backend::{Backend, emulate, source_roots};
pub use driver::{Driver, Gpu, Unusable, Version};
pub use library::find as find_library;
