//! Runs the user's nvcc, with the options that make a program fit for the emulator.

use std::ffi::OsString;
use std::process;

use anyhow::{Context, Result};
use clap::{ArgMatches, Command, arg, value_parser};
use emulator::platform::exit_code;

use crate::failure::refuse;

/// The subcommand. All that follows its name is nvcc's.
pub fn command() -> Command {
    Command::new("nvcc").about("Build a program with nvcc, to run on the emulator").arg(
        arg!(<ARGUMENTS> ... "What you would give to nvcc")
            .trailing_var_arg(true)
            .allow_hyphen_values(true)
            .value_parser(value_parser!(OsString)),
    )
}

/// Runs nvcc, and gives its exit status.
pub fn run(options: &ArgMatches) -> Result<u8> {
    if !cfg!(target_os = "linux") {
        return refuse("programs that nvcc builds run on the emulator only on Linux, or under WSL");
    }
    let given = options.get_many::<OsString>("ARGUMENTS").unwrap_or_default().cloned();
    let status = process::Command::new("nvcc").args(runtime::nvcc::adapt(given)).status().context(
        "cannot run nvcc; put the `bin` folder of CUDA 12 or 13 on PATH (conda-forge has it as \
         `cuda-nvcc`, which needs no GPU)",
    )?;
    Ok(exit_code(status))
}
