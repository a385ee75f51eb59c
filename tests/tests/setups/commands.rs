//! The commands that these tests start, on the real machine or on a mock one.

use std::process::Command;

use tests::mock::Machine;
use tests::{binary, plain};

/// A lesson, or the xtask. `unruly` is the lesson in this package whose programs go wrong.
pub fn command(package: &str, arguments: &str) -> Command {
    let mut command = match package {
        "unruly" => plain(env!("CARGO_BIN_EXE_unruly")),
        _ => binary(package),
    };
    command.args(arguments.split_whitespace());
    command
}

/// Gives each mock machine a [`command`] of its own.
pub trait Commands {
    fn command(&self, package: &str, arguments: &str) -> Command;
}

impl Commands for Machine {
    fn command(&self, package: &str, arguments: &str) -> Command {
        self.host(command(package, arguments))
    }
}
