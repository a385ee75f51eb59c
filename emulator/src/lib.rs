//! A drop-in CUDA driver that runs PTX on the CPU.

#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod gauge;
pub mod install;
pub mod settings;
#[doc(hidden)]
pub mod tally;

#[cfg(any(feature = "engine", test))]
mod abi;
#[cfg(any(feature = "engine", test))]
mod clock;
#[cfg(any(feature = "engine", test))]
mod libraries;
#[cfg(any(feature = "engine", test))]
mod machine;
#[cfg(any(feature = "engine", test))]
mod memory;
#[cfg(any(feature = "engine", test))]
mod ptx;
#[cfg(any(feature = "engine", test))]
mod report;
#[cfg(any(feature = "engine", test))]
mod runtime;
#[cfg(any(feature = "engine", test))]
mod semantics;
