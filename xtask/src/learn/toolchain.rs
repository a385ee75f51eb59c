//! Compiling answers. Cargo builds the grader once, and is no part of checking an answer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use common::platform::end_with_parent;
use xtask::lessons::{self, Profile};
use xtask::root;

use super::stage::Stage;
use crate::nvrtc::{Build, Nvrtc};

/// The crates that an answer in Rust may use: the name there, and the library's own.
const CRATES: [(&str, &str); 6] = [
    ("anyhow", "anyhow"),
    ("common", "workbook_common"),
    ("cudarc", "cudarc"),
    ("grader", "workbook_grader"),
    ("kernels", "workbook_kernels"),
    ("regions", "regions"),
];

pub struct Toolchain {
    /// The program that has the checks of all kernels.
    pub grader: PathBuf,
    /// The options that let rustc find [`CRATES`], and all that they depend on.
    libraries: BTreeSet<String>,
    /// Installed when the first kernel needs it.
    nvrtc: OnceLock<Result<Nvrtc>>,
}

impl Toolchain {
    pub fn build(profile: Profile) -> Result<Self> {
        let artifacts = lessons::build_packages(&["workbook-grader".into()], profile)?;
        let files = artifacts.iter().flat_map(|artifact| &artifact.filenames);
        let folders = files.filter_map(|file| file.parent());
        let mut libraries = BTreeSet::from_iter(folders.map(|it| format!("-Ldependency={it}")));
        for (name, library) in CRATES {
            let named = artifacts.iter().filter(|artifact| artifact.target.name == library);
            let mut files = named.flat_map(|artifact| &artifact.filenames);
            let rlib = files.find(|file| file.extension() == Some("rlib"));
            let rlib = rlib.with_context(|| format!("{name} was not built"))?;
            libraries.insert(format!("--extern={name}={rlib}"));
        }
        let grader = lessons::executable(&artifacts, "grader")?;
        Ok(Self { grader, libraries, nvrtc: OnceLock::new() })
    }

    /// Compiles one kernel on `stage`, and leaves the PTX beside its source.
    pub fn compile_kernel(&self, stage: &Stage, index: usize, build: Build) -> Result<Output> {
        let nvrtc = self.nvrtc.get_or_init(Nvrtc::install).as_ref();
        let (nvrtc, file) = (nvrtc.map_err(|why| anyhow!("{why:#}"))?, stage.file(index));
        let output = nvrtc.compile_staged(stage.path(), Path::new(&file), build)?;
        fs::write(stage.path().join(file + ".ptx"), &output.stdout)?;
        Ok(output)
    }

    /// Compiles the text of a `main.rs` on `stage` into `executable`.
    pub fn rustc(&self, stage: &Stage, main: &str, executable: &Path) -> Result<Output> {
        let stage = stage.path();
        // Of a crate that is not named, rustc suggests no imports, or ones through private modules.
        let crates: String = CRATES.map(|(name, _)| format!("use {name} as _; ")).concat();
        fs::write(stage.join("main.rs"), crates + main)?;
        end_with_parent(&mut Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())))
            .args(["--edition=2024", "-Cstrip=symbols", "-Aunused", "-Wunused-must-use"])
            .args(&self.libraries)
            .arg("--remap-path-prefix")
            .arg(format!("{}/=", stage.display()))
            .arg(stage.join("main.rs"))
            .arg("-o")
            .arg(executable)
            .env("TMPDIR", stage)
            // Here rustup picks the compiler that built the libraries.
            .current_dir(root())
            .output()
            .context("cannot run rustc")
    }

    /// Fails if rustc cannot build even a program with no answer in it.
    pub fn prove_rustc(&self, stage: &Stage) -> Result<()> {
        let build = self.rustc(stage, "fn main() {}", &stage.path().join("empty"))?;
        let log = String::from_utf8_lossy(&build.stderr);
        ensure!(build.status.success(), "rustc does not work:\n{log}");
        Ok(())
    }
}
