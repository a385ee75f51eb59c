//! `cargo xtask doctor`: what this machine has, where, and how to get the rest.

use std::fmt::Display;
use std::path::PathBuf;
use std::{env, process};

use anyhow::{Context, Result};
use clap::{ArgMatches, Command};
use common::device::{Backend, Driver, Gpu, Unusable, find_library};
use common::platform::{LOADER_PATH, free_memory};
use common::unable;
use cuda_emulate::toolkit::{GET_PIP, PYTHON};
use emulator::install::{self, STANDS_IN_FOR};
use emulator::settings::Settings;

use crate::cuda::Choice;
use crate::{book, bundle};

/// The variables that bear on a lesson, besides those that start with `WORKBOOK_`.
const VARIABLES: [&str; 8] = [
    "CARGO_TARGET_DIR",
    "CUDA_HOME",
    "CUDA_LAUNCH_BLOCKING",
    "CUDA_VISIBLE_DEVICES",
    LOADER_PATH,
    "VIRTUAL_ENV",
    "WSL_DISTRO_NAME",
    "XDG_CACHE_HOME",
];

pub fn command() -> Command {
    Command::new("doctor").about("Report on the driver, GPUs, libraries and tools")
}

pub fn run(_: &ArgMatches) -> Result<u8> {
    row("workbook", env!("CARGO_PKG_VERSION"));
    if cfg!(target_os = "linux") {
        tool("system", "uname -srm", "");
        tool("C library", "getconf GNU_LIBC_VERSION", "the workbook is tested only with glibc");
    } else {
        row("system", format_args!("{} {}", env::consts::OS, env::consts::ARCH));
    }
    if let Some(bytes) = free_memory() {
        row("memory", format_args!("{} MiB is free", bytes >> 20));
    }
    let has_gpu = gpus();
    for (name, _) in STANDS_IN_FOR.iter().filter(|(name, _)| *name != "cuda") {
        match find_library(name) {
            Ok(path) => row(name, path.display()),
            Err(why) if has_gpu => row(name, why),
            Err(_) => row(name, "not found; the emulator stands in for it"),
        }
    }
    let emulator = emulator();
    match &emulator {
        Ok(folder) => row("emulator", folder.display()),
        Err(why) => row("emulator", format_args!("{why:#}")),
    }
    if bundle::folder().is_none() {
        build_tools(Choice::from_env()?);
    }
    tool("nvcc", "nvcc --version", "only Thrust and CUB need it; it is in the CUDA toolkit");
    tool("MPI", "mpirun --version", "only the MPI lesson needs it; install Open MPI");
    variables();

    Settings::from_env().or_else(common::refuse)?;
    let wanted = env::var_os(Backend::VARIABLE).unwrap_or_default();
    let place = match Backend::wanted(&wanted.to_string_lossy()).or_else(common::refuse)? {
        None | Some(Backend::Gpu) if has_gpu => "the GPU",
        Some(Backend::Gpu) => {
            return Err(unable("WORKBOOK_DEVICE asks for a GPU, and none is usable; see above"));
        }
        _ if emulator.is_ok() => "the emulator",
        _ => return Err(unable("lessons need the emulator, and it cannot be used; see above")),
    };
    println!("\nLessons will run on {place}.");
    Ok(0)
}

/// Unpacks the emulator, sees that it loads, and gives its folder.
fn emulator() -> Result<PathBuf> {
    let folder = install::unpack()?;
    // SAFETY: the library is the workbook's own, and does nothing until it is called.
    let loaded = unsafe { libloading::Library::new(folder.join(install::file_name("cuda"))) };
    loaded.context("set XDG_CACHE_HOME to a folder from which programs may run")?;
    Ok(folder)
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
    if let Err(Unusable { cause, cure, places }) = &usable {
        row("GPU", format_args!("none is usable: {cause}; {cure}{places}"));
    }
    usable.is_ok()
}

fn build_tools(compiler: Choice) {
    tool("Rust", "rustc --version", "install it with rustup");
    let toolkit = compiler.folder();
    if toolkit.exists() {
        row(compiler.name(), toolkit.display());
    } else {
        row(compiler.name(), "not fetched yet; pip will do that when a kernel must be compiled");
    }
    tool("pip", &format!("{PYTHON} -m pip --version"), GET_PIP);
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
