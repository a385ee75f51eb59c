//! `cargo xtask doctor`: what this machine has, where, and how to get the rest.

use std::fmt::Display;
use std::{env, process};

use anyhow::Result;
use clap::{ArgMatches, Command};
use common::internal::{Driver, Gpu, Unusable, find_library, unable};
use emulator::install::{self, STANDS_IN_FOR};
use emulator::settings::Settings;
use xtask::root;

use crate::{book, bundle, nvrtc, wheels};

/// The variables that bear on a lesson, besides those that start with `WORKBOOK_`.
const VARIABLES: [&str; 7] = [
    "CARGO_TARGET_DIR",
    "CUDA_HOME",
    "CUDA_VISIBLE_DEVICES",
    "LD_LIBRARY_PATH",
    "VIRTUAL_ENV",
    "WSL_DISTRO_NAME",
    "XDG_CACHE_HOME",
];

pub fn command() -> Command {
    Command::new("doctor").about("Report on the driver, GPUs, libraries and tools")
}

pub fn run(_: &ArgMatches) -> Result<u8> {
    row("workbook", env!("CARGO_PKG_VERSION"));
    tool("system", "uname -srm", "");
    tool("C library", "getconf GNU_LIBC_VERSION", "the workbook is tested only with glibc");
    let has_gpu = gpus();
    for (name, _) in STANDS_IN_FOR.iter().filter(|(name, _)| *name != "cuda") {
        match find_library(name) {
            Ok(path) => row(name, path.display()),
            Err(why) if has_gpu => row(name, why),
            Err(_) => row(name, "not found; the emulator stands in for it"),
        }
    }
    let emulator = install::unpack().map_err(|why| why.to_string());
    row("emulator", emulator.clone().map_or_else(|why| why, |path| path.display().to_string()));
    if bundle::folder().is_none() {
        build_tools();
    }
    tool("nvcc", "nvcc --version", "only the Thrust example needs it, from the CUDA toolkit");
    tool("MPI", "mpirun --version", "only the MPI lesson needs it; install Open MPI");
    variables();

    Settings::from_env().or_else(common::refuse)?;
    if !has_gpu && emulator.is_err() {
        return Err(unable("lessons can run neither on a GPU nor on the emulator; see above"));
    }
    println!("\nLessons will run on {}.", if has_gpu { "the GPU" } else { "the emulator" });
    Ok(0)
}

/// Shows the driver and its devices, and tells whether lessons can use them.
fn gpus() -> bool {
    let usable = Driver::find().and_then(|driver| {
        row("driver", format_args!("{}, for CUDA {}", driver.path.display(), driver.version));
        for (number, Gpu { name, capability, bytes }) in driver.gpus.iter().enumerate() {
            let about = format!("{name}, compute capability {capability}, {} MiB", bytes >> 20);
            row(&format!("GPU {number}"), about);
        }
        driver.usable_gpus()
    });
    if let Err(Unusable { cause, cure }) = &usable {
        row("GPU", format_args!("none is usable: {cause}; {cure}"));
    }
    usable.is_ok()
}

fn build_tools() {
    tool("Rust", "rustc --version", "install it with rustup");
    let toolkit = root().join(nvrtc::toolkit());
    if toolkit.exists() {
        row("NVRTC", toolkit.display());
    } else {
        row("NVRTC", "not fetched yet; pip will do that when a kernel must be compiled");
    }
    tool("pip", "python3 -m pip --version", wheels::GET_PIP);
    tool("mdBook", "mdbook --version", book::GET_MDBOOK);
}

fn variables() {
    let mut set: Vec<_> = env::vars_os().collect();
    set.sort();
    for (name, value) in set {
        let name = name.to_string_lossy();
        if name.starts_with("WORKBOOK_") || VARIABLES.contains(&&*name) {
            row("variable", format_args!("{name}={}", value.display()));
        }
    }
}

/// Shows the first line with a version in it that `command_line` prints.
fn tool(label: &str, command_line: &str, advice: &str) {
    let mut words = command_line.split(' ');
    let output = process::Command::new(words.next().unwrap_or_default()).args(words).output();
    let output = output.ok().filter(|output| output.status.success());
    let text = String::from_utf8_lossy(output.as_ref().map_or(&[], |output| &output.stdout));
    match text.lines().find(|line| line.contains('.')) {
        Some(line) => row(label, line),
        None => row(label, format_args!("not found; {advice}")),
    }
}

fn row(label: &str, text: impl Display) {
    println!("{label:10} {text}");
}
