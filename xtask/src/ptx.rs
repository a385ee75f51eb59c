//! `cargo xtask ptx`: brings the committed PTX up to date with the kernels' sources.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgMatches, Command, arg};
use kernels::tree;
use xtask::{root, write_file};

use crate::cuda::Choice;
use crate::toolchain;

/// The lessons' kernels in CUDA C++, and the tests'.
const CUDA_FOLDERS: [&str; 2] = ["kernels", "tests/kernels"];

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
    let kernels = Kernels::find()?;
    if options.get_flag("check") { kernels.check() } else { kernels.update() }?;
    println!("The PTX of all {} kernel files is current.", kernels.cuda.len() + kernels.rust.len());
    Ok(0)
}

/// Every file of kernels in the workspace.
struct Kernels {
    cuda: Vec<tree::Unit>,
    rust: Vec<compiler::Unit>,
    /// The PTX files whose source is gone.
    orphans: BTreeSet<PathBuf>,
}

impl Kernels {
    fn find() -> Result<Self> {
        let (mut cuda, mut rust, mut orphans) = (Vec::new(), Vec::new(), BTreeSet::new());
        for folder in CUDA_FOLDERS.map(|folder| root().join(folder)) {
            cuda.extend(tree::units(&root().join("kernels"), &folder)?);
            orphans.extend(tree::files(&folder.join("ptx"), "ptx").unwrap_or_default());
        }
        let starter = root().join(STARTER);
        let places = RUST_FOLDERS.map(|folder| (root(), folder));
        for (project, folder) in places.into_iter().chain([(&*starter, "src")]) {
            let (units, ptx) = compiler::units(project, &project.join(folder))?;
            rust.extend(units);
            orphans.extend(ptx);
        }
        for ptx in cuda.iter().map(|unit| &unit.ptx).chain(rust.iter().map(|unit| &unit.ptx)) {
            orphans.remove(ptx);
        }
        Ok(Self { cuda, rust, orphans })
    }

    /// Names each PTX file that is not fit to commit, and fails if there is one.
    fn check(&self) -> Result<()> {
        let cuda = self.cuda.iter().filter(|unit| !unit.is_fresh());
        let rust = self.rust.iter().filter(|unit| !unit.is_fresh());
        let mut faults =
            Vec::from_iter(cuda.map(|it| format!("{} has changed", it.cuda.display())));
        faults.extend(rust.map(|unit| format!("{} has changed", unit.path)));
        faults.extend(self.orphans.iter().map(|ptx| format!("{} has no source", ptx.display())));
        faults.iter().for_each(|fault| eprintln!("{fault}"));
        ensure!(faults.is_empty(), "the PTX is stale; run `cargo xtask ptx`");

        let by_clang = Vec::from_iter(self.cuda.iter().filter(|unit| unit.is_by_clang()));
        by_clang.iter().for_each(|unit| eprintln!("{} was made by clang", unit.ptx.display()));
        ensure!(by_clang.is_empty(), "committed PTX is NVRTC's; run `cargo xtask ptx` with that");
        Ok(())
    }

    /// Deletes the orphans, and compiles what has changed. NVRTC also replaces what clang has made.
    fn update(&self) -> Result<()> {
        let choice = Choice::from_env()?;
        let is_due =
            |unit: &&tree::Unit| !unit.is_fresh() || choice == Choice::Nvrtc && unit.is_by_clang();
        let cuda = Vec::from_iter(self.cuda.iter().filter(is_due));
        let rust = Vec::from_iter(self.rust.iter().filter(|unit| !unit.is_fresh()));
        self.orphans.iter().try_for_each(fs::remove_file)?;
        compile_rust(&rust).and(compile_cuda(&cuda, choice))
    }
}

/// Compiles every unit that it can, so that one run shows all errors.
fn compile_cuda(units: &[&tree::Unit], choice: Choice) -> Result<()> {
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
    let compiler = toolchain::rust_compiler()?;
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
