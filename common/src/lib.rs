//! What the workbook's lessons share.
//!
//! A lesson's `main` hands its [`Program`]s to [`run`]. Each program gets a [`Lab`]: a device, the
//! user's options, and the checks from which its verdict comes. Memory, streams and events are
//! cudarc's own.
//!
//! ```no_run
//! # use workbook_common as common;
//! use common::{Lab, Program, cover};
//!
//! fn main() -> std::process::ExitCode {
//!     common::run("my-lesson", &[Program::new("add", "adds 3 to each element", add)])
//! }
//!
//! fn add(lab: &mut Lab) -> anyhow::Result<()> {
//!     let n: usize = 1000;
//!     let stream = lab.stream();
//!     let kernel = lab.kernel(kernels::ch01::INCREMENT, "increment_multiblock")?;
//!     let mut a_dev = stream.clone_htod(&vec![1; n])?;
//!     // SAFETY: the kernel touches the first `n` elements, and `a_dev` has that many.
//!     unsafe { kernel.on(&stream).arg(&mut a_dev).arg(&n).arg(&3).launch(cover(n, 256)) }?;
//!     lab.check_all("a", &stream.clone_dtoh(&a_dev)?, vec![4; n]);
//!     Ok(())
//! }
//! ```

// The modules are in layers, and each imports only those above it. The hidden ones are for the
// xtask, the grader and the MPI lesson.
mod heap;
mod real;
mod stop;

#[doc(hidden)]
pub mod platform;

mod options;

#[doc(hidden)]
pub mod device;

mod report;

mod kernel;

mod lab;

mod comparison;

mod shim;

#[doc(hidden)]
pub mod runner;

#[doc(inline)]
pub use ::report::table::{Table, cell};
pub use comparison::{Comparison, Role};
pub use emulator::settings::Check;
pub use kernel::{Kernel, Module};
pub use lab::{Bytes, Differences, Lab, Mark, Sizes, Timing, Tolerance};
#[doc(inline)]
pub use launch::{Argument, Dims, Launch, cover, shape};
#[doc(inline)]
pub use platform::stdout_of;
pub use real::{Precision, Real};
pub use report::{Counters, Finding};
#[doc(hidden)]
pub use report::{Operation, Report};
#[doc(inline)]
pub use runner::{Program, run};
pub use shim::Shim;
pub use stop::{is_skip, refuse, require_multiple, skip, unable};
