//! What this machine has: an operating system, perhaps a driver, and some of NVIDIA's libraries.
//!
//! cudarc panics on a missing library or symbol, so each is looked for before cudarc is called.

pub mod driver;
pub mod library;
pub mod platform;
pub mod watchdog;
