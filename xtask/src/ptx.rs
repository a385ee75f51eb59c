//! `cargo xtask ptx`: brings the committed PTX up to date with the kernels' sources.

use std::fs;

use anyhow::{Result, ensure};
use clap::{ArgMatches, Command, arg};
use compiler::Compiler;
use kernels::tree;
use xtask::{root, write_file};

use crate::cuda::Choice;

/// The lessons' kernels and the tests'.
const FOLDERS: [&str; 2] = ["kernels", "tests/kernels"];

/// Where to look for kernels in Rust.
const RUST_FOLDERS: [&str; 4] = ["chapters", "common", "kernels", "tests"];

/// The project that `cuda-emulate new --rust` writes. Its PTX names files from there.
const STARTER: &str = "emulator/cli/starter/rust";

pub fn command() -> Command {
    Command::new("ptx")
        .about("Compile the kernels that have changed")
        .arg(arg!(--check "Only report stale PTX, which needs no compiler"))
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    let (mut units, mut orphans) = (Vec::new(), Vec::new());
    for folder in FOLDERS.map(|folder| root().join(folder)) {
        units.extend(tree::units(&root().join("kernels"), &folder)?);
        orphans.extend(tree::files(&folder.join("ptx"), "ptx").unwrap_or_default());
    }
    let mut in_rust = Vec::new();
    for (top, folder) in
        RUST_FOLDERS.map(|folder| ("", folder)).into_iter().chain([(STARTER, "src")])
    {
        let (units, ptx) = compiler::units(&root().join(top), &root().join(top).join(folder))?;
        in_rust.extend(units);
        orphans.extend(ptx);
    }
    let mut stale: Vec<_> = units.iter().filter(|unit| !unit.is_fresh()).collect();
    let by_clang: Vec<_> = units.iter().filter(|unit| unit.is_by_clang()).collect();
    let stale_rust: Vec<_> = in_rust.iter().filter(|unit| !unit.is_fresh()).collect();
    orphans.retain(|ptx| units.iter().all(|unit| unit.ptx != *ptx));
    orphans.retain(|ptx| in_rust.iter().all(|unit| unit.ptx != *ptx));

    if options.get_flag("check") {
        stale.iter().for_each(|unit| eprintln!("{} has changed", unit.cuda.display()));
        stale_rust.iter().for_each(|unit| eprintln!("{} has changed", unit.path));
        orphans.iter().for_each(|ptx| eprintln!("{} has no source", ptx.display()));
        let is_current = stale.is_empty() && stale_rust.is_empty() && orphans.is_empty();
        ensure!(is_current, "the PTX is stale; run `cargo xtask ptx`");
        by_clang.iter().for_each(|unit| eprintln!("{} was made by clang", unit.ptx.display()));
        ensure!(by_clang.is_empty(), "committed PTX is NVRTC's; run `cargo xtask ptx` with that");
    } else {
        let choice = Choice::from_env()?;
        if choice == Choice::Nvrtc {
            stale.extend(by_clang);
        }
        orphans.iter().try_for_each(fs::remove_file)?;
        compile_rust(&stale_rust).and(compile(&stale, choice))?;
    }
    println!("The PTX of all {} kernel files is current.", units.len() + in_rust.len());
    Ok(0)
}

/// Compiles every unit that it can, so that one run shows all errors.
fn compile(units: &[&tree::Unit], choice: Choice) -> Result<()> {
    if units.is_empty() {
        return Ok(());
    }
    let compiler = choice.install()?;
    let maker = if choice == Choice::Clang { tree::BY_CLANG } else { "" };
    let mut broken = Vec::new();
    for unit in units {
        let path = unit.cuda.strip_prefix(root())?;
        println!("Compiling {}", path.display());
        match compiler.compile(path)? {
            Some(ptx) => write_file(&unit.ptx, format!("{}{maker}\n{ptx}", unit.stamp))?,
            None => broken.push(path.display().to_string()),
        }
    }
    ensure!(broken.is_empty(), "could not compile {}", broken.join(", "));
    Ok(())
}

/// The same for kernels in Rust.
fn compile_rust(units: &[&compiler::Unit]) -> Result<()> {
    if units.is_empty() {
        return Ok(());
    }
    let announce = || println!("Building Rust's core library for the device, which happens once");
    let compiler = Compiler::new(&root().join("target/rust-kernels"), announce)?;
    let mut broken = Vec::new();
    for unit in units {
        println!("Compiling {}", unit.path);
        let compiled = compiler.compile_unit(unit)?;
        eprint!("{}", compiled.messages);
        match compiled.ptx {
            Some(ptx) => write_file(&unit.ptx, format!("{}\n{ptx}", unit.stamp()))?,
            None => broken.push(unit.path.as_str()),
        }
    }
    ensure!(broken.is_empty(), "could not compile {}", broken.join(", "));
    Ok(())
}
