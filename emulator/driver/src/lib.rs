//! The C functions of the CUDA driver and its libraries, on top of the emulator's engine.
//!
//! `abi` has the functions, and `runtime` and `libraries` do their work in safe Rust. The other
//! modules give the engine what it may not reach for itself: clocks, pages, files and the terminal.

// The layers, lowest first. Each imports only those before it.
mod platform;

mod mutex;

mod host;

mod tracer;

mod watch;

mod reporter;

mod runtime;

mod libraries;

mod abi;
