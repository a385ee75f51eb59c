//! Ways for a program to end early that are not its own fault.

use std::fmt::{self, Display};

#[derive(Debug)]
pub(crate) enum Stop {
    /// Something optional is missing.
    Skip(String),
    /// The user asked for something impossible.
    Usage(String),
    /// The machine lacks something that is not optional.
    Unable(String),
}

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Skip(why) | Self::Usage(why) | Self::Unable(why)) = self;
        f.write_str(why)
    }
}

impl std::error::Error for Stop {}

/// Return this to end with `Program Skipped`. Say what is missing and how to get it.
pub fn skip<T>(why: impl Display) -> anyhow::Result<T> {
    Err(Stop::Skip(why.to_string()).into())
}

/// Whether `error` only says that something optional is missing.
pub fn is_skip(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Stop::Skip(_)))
}

/// Return this to turn down the user's options, with exit status 2. Say what would be accepted.
pub fn refuse<T>(why: impl Display) -> anyhow::Result<T> {
    Err(Stop::Usage(why.to_string()).into())
}

/// Turns down a `--size` that is no multiple of `unit`.
pub fn require_multiple(size: usize, unit: usize) -> anyhow::Result<()> {
    if !size.is_multiple_of(unit) {
        return refuse(format_args!("--size must be a multiple of {unit}, and {size} is not"));
    }
    Ok(())
}

/// An error for what this machine cannot do, with exit status 3. Say the cause and the cure.
pub fn unable(why: impl Display) -> anyhow::Error {
    Stop::Unable(format!("{why:#}")).into()
}
