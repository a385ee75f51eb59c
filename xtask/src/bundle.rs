//! `cargo xtask bundle`: packs the lessons for a GPU node that has no Rust.
//!
//! The bundle's `run-all` is the xtask itself under another name.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use anyhow::{Context, Result};
use clap::{ArgMatches, Command, arg};
use common::platform::symlink;
use kernels::tree;
use xtask::lessons::{self, Lesson, Profile};
use xtask::{execute, exercises, root, write_file};

use crate::toolchain;

/// The commands that work without cargo. Each is a link to the xtask.
pub const COMMANDS: [&str; 4] = ["run-all", "bench", "emulate", "doctor"];

const FOLDER: &str = "bundle";

pub fn command() -> Command {
    Command::new("bundle")
        .about("Pack release builds of the lessons into target/bundle.tar.xz")
        .arg(arg!([LESSON] ... "Pack only these lessons"))
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    if !cfg!(target_os = "linux") {
        return Err(common::unable("a bundle is for a node with Linux; make it on Linux"));
    }
    let wanted: Vec<String> = options.get_many("LESSON").unwrap_or_default().cloned().collect();
    let mut packages = lessons::names(&wanted)?;
    packages.push("xtask".into());
    let binaries = lessons::build_binaries(&packages, Profile::Release)?;

    let target = root().join("target");
    let folder = target.join(FOLDER);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    for (name, binary) in packages.iter().zip(binaries) {
        execute(process::Command::new("strip").arg("-o").arg(folder.join(name)).arg(binary))?;
    }
    COMMANDS.iter().try_for_each(|name| symlink("xtask", folder.join(name)))?;
    fs::copy(root().join("LICENSE"), folder.join("LICENSE"))?;
    copy_kernel_sources(&folder)?;
    let mut exercises = exercises::all()?;
    exercises
        .retain(|exercise| packages.contains(&exercise.package) && exercise.solution().exists());
    toolchain::judge(Profile::Release, &[])?
        .build_solutions(&exercises, &folder.join("solutions"))?;

    let archive = target.join("bundle.tar.xz");
    let mut tar = process::Command::new("tar");
    // Every binary holds the emulator. A window that spans several of them stores it only once.
    tar.env("XZ_OPT", "--lzma2=preset=3,dict=32MiB").args(["--sort=name", "-cJf"]);
    let draft = archive.with_added_extension("part");
    execute(tar.arg(&draft).arg("-C").arg(&target).arg(FOLDER))
        .context("cannot pack the bundle with tar and xz")?;
    fs::rename(draft, &archive)?;

    let megabytes = fs::metadata(&archive)?.len() as f64 / 1e6;
    println!(
        "Wrote {} ({megabytes:.1} MB). Unpack it and run {FOLDER}/run-all.",
        archive.display()
    );
    Ok(0)
}

/// Findings and profilers quote these.
fn copy_kernel_sources(folder: &Path) -> Result<()> {
    let kernels = root().join("kernels");
    for source in [tree::files(&kernels, "cu")?, tree::files(&kernels, "cuh")?].concat() {
        write_file(&folder.join(source.strip_prefix(root())?), &tree::read(&source)?)?;
    }
    Ok(())
}

/// The unpacked bundle that this xtask is running from, if it is.
pub fn folder() -> Option<PathBuf> {
    let folder = env::current_exe().ok()?.parent()?.to_owned();
    folder.join(COMMANDS[0]).exists().then_some(folder)
}

/// The `wanted` lessons, or all of them: those of the bundle if this is in one, or else fresh builds.
pub fn lessons_or_build(wanted: &[String], profile: Profile) -> Result<Vec<Lesson>> {
    let Some(folder) = folder() else { return lessons::build(wanted, profile) };
    let names = lessons::names_in(&folder, wanted)?.into_iter();
    Ok(names.map(|name| Lesson { executable: folder.join(&name), name }).collect())
}
