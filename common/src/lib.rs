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

mod comparison;
pub mod dense;
mod kernel;
mod lab;
mod machine;
mod program;
mod real;
mod report;
mod runner;
mod shim;
mod stop;
mod table;

pub use comparison::{Comparison, Role};
pub use emulator::settings::Check;
pub use kernel::{Argument, Dims, Kernel, Launch, Module, cover, shape};
pub use lab::{Bytes, Lab, Mark, Sizes, Timing, Tolerance};
pub use program::Program;
pub use real::{Precision, Real};
pub use report::{Counters, Finding};
pub use runner::{Ranks, run, run_on_ranks};
pub use shim::Shim;
pub use stop::{is_skip, refuse, skip};
pub use table::{Table, cell};

/// What the xtask shares with the runner. It is no part of the lessons' interface.
#[doc(hidden)]
pub mod internal {
    pub use emulator::files::replace as replace_file;

    pub use crate::machine::driver::{Driver, Gpu, Unusable, Version};
    pub use crate::machine::library::find as find_library;
    pub use crate::machine::platform::{Journal, end_with_parent, free_memory};
    pub use crate::machine::watchdog::{Runaway, start_watchdog};
    pub use crate::report::{Operation, Report};
    pub use crate::runner::{
        Backend, emulate, end_when_output_fails, exit_status_of, worst_status,
    };
    pub use crate::stop::unable;
}
