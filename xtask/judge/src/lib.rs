//! From the text of an answer to its verdict.
//!
//! A [`Judge`] compiles an answer, runs the grader's check of it in a process of its own, and words
//! what came of that. It knows nothing of cargo, pip, the terminal or the learner's progress: the
//! xtask hands it a [`Toolchain`].

mod advice;
mod check;
pub mod exercise;
mod judge;
mod platform;
mod solutions;
mod stage;
mod submission;
mod trace;
mod trust;
mod unset;
mod verdict;
mod verify;
mod watchdog;

use std::path::Path;
use std::process::Output;

use anyhow::Result;
use compiler::Compiler;
pub use judge::Judge;
pub use stage::Answer;
pub use submission::{Mark, Submission, is_clutter};
pub use trust::Trust;
pub use verdict::{Grade, Spending, Verdict};
pub use verify::Verification;

/// The compilers, and the program that has the checks.
pub trait Toolchain: Sync {
    /// A *stage*: a temporary folder, laid out like the workspace, in which answers are compiled
    /// and run. It has the C headers and NVIDIA's, and goes away when it is dropped.
    fn empty_stage(&self) -> Result<Box<dyn AsRef<Path> + Sync>>;

    /// Compiles the CUDA C++ file `source`, named from `stage`. The PTX is the standard output.
    fn cuda(&self, stage: &Path, source: &Path, build: Build, trust: Trust) -> Result<Output>;

    /// The compiler for kernels in Rust.
    fn rust_compiler(&self) -> Result<&Compiler>;

    /// Compiles the text of a `main.rs` on `stage` into `executable`.
    fn rustc(&self, stage: &Path, main: &str, executable: &Path, trust: Trust) -> Result<Output>;

    /// The program that has the checks of the course's kernels, or else of the private ones.
    fn grader(&self, is_private: bool) -> &Path;
}

/// How to compile a kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    /// As for a GPU.
    Optimised,
    /// With every variable and every access that the source has.
    Unoptimised,
}

/// The workspace's root.
pub fn root() -> &'static Path {
    Path::new(kernels::FOLDER).parent().expect("the kernels are inside the workspace")
}

/// Rust or C++ without its line comments and its spaces.
pub fn bare_code(code: &str) -> String {
    let lines = code.lines().map(|line| line.split("//").next().unwrap_or_default());
    lines.flat_map(str::split_whitespace).collect()
}
