//! The set-ups that people really have. Each ends in a pass, or in one message with cause and cure.

#[cfg(target_os = "linux")]
mod cache;
#[cfg(target_os = "linux")]
mod checkout;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod libraries;
#[cfg(target_os = "linux")]
mod processes;

tests::ignored_off_linux!(cache, checkout, drivers, faults, libraries, processes);

#[cfg(target_os = "linux")]
use std::process::Command;

#[cfg(target_os = "linux")]
use tests::mock::Machine;
#[cfg(target_os = "linux")]
use tests::{binary, plain};

/// A lesson, or the xtask. `unruly` is the lesson in this package whose programs go wrong.
#[cfg(target_os = "linux")]
fn command(package: &str, arguments: &str) -> Command {
    let mut command = match package {
        "unruly" => plain(env!("CARGO_BIN_EXE_unruly")),
        _ => binary(package),
    };
    command.args(arguments.split_whitespace());
    command
}

/// Gives each mock machine a [`command`] of its own.
#[cfg(target_os = "linux")]
trait Commands {
    fn command(&self, package: &str, arguments: &str) -> Command;
}

#[cfg(target_os = "linux")]
impl Commands for Machine {
    fn command(&self, package: &str, arguments: &str) -> Command {
        self.host(command(package, arguments))
    }
}
