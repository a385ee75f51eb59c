//! Gives a command NVRTC, by way of the front in this crate's folder `nvrtc`.

#[path = "../nvrtc/variables.rs"]
mod variables;

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use emulator::install;

use crate::home::Home;
use crate::toolkit;

/// The hidden option with which the front has NVRTC fetched, when a program first calls it.
pub const FETCH: &str = "fetch-nvrtc";

const FRONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/front.bin"));
const C_HEADERS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// Puts the front first on the loader path of `command`, which is on the emulator already.
pub fn attach(command: &mut Command, home: &Home) -> Result<()> {
    let name = install::file_name("nvrtc");
    install::put_first(
        command,
        install::keep_version(variables::FRONT_FOLDER, &[(&name, FRONT)])?,
    )?;
    let library = if cfg!(windows) { "nvrtc64_120_0.dll" } else { &name };
    let wheels = cache(home)?.join(toolkit::NAME);
    command
        .env(variables::LIBRARY, wheels.join(toolkit::LIBRARIES).join(library))
        .env(variables::HEADERS, env::join_paths(toolkit::HEADERS.map(|it| wheels.join(it)))?)
        .env(variables::C_HEADERS, install::keep_version("headers-", C_HEADERS)?)
        .env(variables::FETCH, home.again(FETCH).join(" "))
        .env(variables::COPIES, install::keep("sources", &[])?);
    Ok(())
}

/// Does what the option [`FETCH`] asks for.
pub fn fetch(home: &Home) -> Result<()> {
    toolkit::install(&cache(home)?)
}

fn cache(home: &Home) -> Result<PathBuf> {
    Ok(home.cache.clone().map_or_else(|| install::keep("nvrtc", &[]), Ok)?)
}
