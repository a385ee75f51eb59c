//! The workbook's chores, run as `cargo xtask COMMAND`. Each command has a module of its own.

mod bench;
mod book;
mod bundle;
mod clang;
mod cuda;
mod doctor;
mod emulate;
mod learn;
mod nvrtc;
mod pages;
mod private;
mod programs;
mod ptx;
mod run_all;
mod toolchain;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, Command};

/// A command's options, and the function that runs it and gives the exit status.
type Task = (fn() -> Command, fn(&ArgMatches) -> Result<u8>);

const TASKS: &[Task] = &[
    (learn::command, learn::run),
    (ptx::command, ptx::run),
    (nvrtc::command, nvrtc::run),
    (run_all::command, run_all::run),
    (bench::command, bench::run),
    (emulate::command, emulate::run),
    (doctor::command, doctor::run),
    (book::command, book::run),
    (pages::command, pages::run),
    (bundle::command, bundle::run),
    (programs::command, programs::run),
];

fn main() -> ExitCode {
    common::runner::end_when_output_fails();
    let matches = Command::new("xtask")
        .bin_name("cargo xtask")
        .about("The workbook's chores")
        .subcommands(TASKS.iter().map(|(command, _)| command()))
        .arg_required_else_help(true)
        .subcommand_required(true)
        .get_matches_from(arguments());
    let (name, options) = matches.subcommand().expect("clap requires a command");
    let task = TASKS.iter().find(|(command, _)| command().get_name() == name);
    let (_, run) = task.expect("clap accepts only these commands");
    ExitCode::from(run(options).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        common::runner::Cause::of(&error).exit_status()
    }))
}

/// The command line. In a bundle, `./run-all` means `xtask run-all`.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let started_as = arguments.first().and_then(|path| Path::new(path).file_name());
    if let Some(command) = bundle::COMMANDS.iter().find(|name| started_as == Some(name.as_ref())) {
        arguments.insert(1, command.into());
    }
    arguments
}
