//! The set-ups that people really have. Each ends in a pass, or in one message with cause and cure.

mod cache;
mod checkout;
mod drivers;
mod libraries;
mod mock;
mod processes;

use std::process::Command;

use tempfile::TempDir;
use tests::{binary, plain};

/// A lesson, or the xtask. `unruly` is the lesson in this package whose programs go wrong.
fn command(package: &str, arguments: &str) -> Command {
    let mut command = match package {
        "unruly" => plain(env!("CARGO_BIN_EXE_unruly")),
        _ => binary(package),
    };
    command.args(arguments.split_whitespace());
    command
}

/// An empty folder, with spaces and accents in its name.
fn folder() -> TempDir {
    tempfile::Builder::new().prefix("caché de José ").tempdir().unwrap()
}
