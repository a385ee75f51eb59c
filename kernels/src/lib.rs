//! The workbook's kernels. Each `.cu` file is a constant: `ch04/shfl.cu` is [`ch04::SHFL`].
//!
//! The PTX is committed, so running a lesson needs no CUDA toolkit. `cargo xtask ptx` remakes it.

use std::error::Error;
use std::fmt::{self, Display};

#[doc(hidden)]
pub mod tree;

include!(concat!(env!("OUT_DIR"), "/chapters.rs"));

/// The folder in which this crate was built.
#[doc(hidden)]
pub const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// A CUDA C++ file and the PTX that was compiled from it.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    path: &'static str,
    cuda: &'static str,
    /// `None` if the PTX is older than the source.
    ptx: Option<&'static str>,
}

impl Source {
    /// A kernel file of your own, for use with the workbook's checked launches.
    pub const fn new(path: &'static str, cuda: &'static str, ptx: &'static str) -> Self {
        Self { path, cuda, ptx: Some(ptx) }
    }

    /// The path from the repository's root, such as `kernels/ch04/shfl.cu`.
    pub fn path(&self) -> &'static str {
        self.path
    }

    /// The CUDA C++ text.
    pub fn cuda(&self) -> &'static str {
        self.cuda
    }

    /// The PTX text, unless the source or one of its headers has changed since it was compiled.
    pub fn ptx(&self) -> Result<&'static str, StalePtx> {
        self.ptx.ok_or(StalePtx { path: self.path })
    }
}

/// A kernel was edited and not compiled again.
#[derive(Debug)]
pub struct StalePtx {
    path: &'static str,
}

impl Display for StalePtx {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} has changed since it was compiled; run `cargo xtask ptx`", self.path)
    }
}

impl Error for StalePtx {}
