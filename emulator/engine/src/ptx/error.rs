//! Why a module is refused.

use std::fmt::{self, Display};

pub type Result<T> = std::result::Result<T, Error>;

/// A fault in the PTX, or something in it that the emulator does not run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Counted from 1.
    pub line: u32,
    /// What is wrong there.
    pub message: String,
    /// Whether the fault is a `.version` that is too new, for which the driver has a code of its own.
    pub is_newer_version: bool,
}

impl Error {
    pub(crate) fn new(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), is_newer_version: false }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "PTX line {}: {}", self.line, self.message)
    }
}
