//! Compiling answers. Cargo builds the grader once, and is no part of checking an answer.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;
use xtask::lessons::{self, Profile};
use xtask::{root, write_file};

use crate::nvrtc::Nvrtc;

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
    /// The options that let rustc find [`CRATES`].
    libraries: Vec<OsString>,
    /// Installed when the first kernel needs it.
    nvrtc: OnceLock<Result<Nvrtc>>,
}

impl Toolchain {
    pub fn build(profile: Profile) -> Result<Self> {
        let messages = lessons::build_packages(&["workbook-grader".into()], profile)?;
        let grader = messages.iter().find_map(|message| message["executable"].as_str());
        let mut libraries = Vec::new();
        for (name, library) in CRATES {
            let path = rlib(&messages, library).with_context(|| format!("{name} was not built"))?;
            let folder = Path::new(path).with_file_name("");
            libraries.push(format!("--extern={name}={path}").into());
            libraries.push(format!("-Ldependency={}", folder.display()).into());
        }
        let grader = grader.context("the grader was not built")?.into();
        Ok(Self { grader, libraries, nvrtc: OnceLock::new() })
    }

    pub fn nvrtc(&self) -> Result<&Nvrtc> {
        self.nvrtc.get_or_init(Nvrtc::install).as_ref().map_err(|why| anyhow!("{why:#}"))
    }

    /// Compiles the text of a `main.rs` on `stage` into `executable`.
    pub fn rustc(&self, stage: &Path, main: &str, executable: &Path) -> Result<Output> {
        write_file(&stage.join("main.rs"), main)?;
        Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
            .args(["--edition=2024", "-Cstrip=symbols", "-Aunused", "-Wunused-must-use"])
            .args(&self.libraries)
            .arg("--remap-path-prefix")
            .arg(format!("{}/=", stage.display()))
            .arg(stage.join("main.rs"))
            .arg("-o")
            .arg(executable)
            // Here rustup picks the compiler that built the libraries.
            .current_dir(root())
            .output()
            .context("cannot run rustc")
    }

    /// Fails if rustc cannot build even a program with no answer in it.
    pub fn prove_rustc(&self, stage: &Path) -> Result<()> {
        let build = self.rustc(stage, "use grader; fn main() {}", &stage.join("empty"))?;
        let log = String::from_utf8_lossy(&build.stderr);
        ensure!(build.status.success(), "rustc does not work:\n{log}");
        Ok(())
    }
}

fn rlib<'a>(messages: &'a [Value], library: &str) -> Option<&'a str> {
    let about = messages.iter().filter(|message| message["target"]["name"] == library);
    let files = about.filter_map(|message| message["filenames"].as_array()).flatten();
    files.filter_map(Value::as_str).find(|file| file.ends_with(".rlib"))
}
