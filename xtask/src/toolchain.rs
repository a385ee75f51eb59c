//! The judge's compilers. Cargo builds the grader once, and is no part of checking an answer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use compiler::Compiler;
use judge::{Build, Judge, Toolchain, Trust};
use xtask::exercises::Exercise;
use xtask::lessons::{self, Profile};
use xtask::{Scratch, root};

use crate::cuda::{Choice, CudaCompiler};
use crate::{nvrtc, private};

/// The crates that an answer in Rust may use: the name there, and the library's own.
const CRATES: [(&str, &str); 6] = [
    ("anyhow", "anyhow"),
    ("common", "workbook_common"),
    ("cudarc", "cudarc"),
    ("grader", "workbook_grader"),
    ("kernels", "workbook_kernels"),
    ("regions", "regions"),
];

struct Tools {
    grader: PathBuf,
    /// The options that let rustc find [`CRATES`], and all that they depend on.
    libraries: BTreeSet<String>,
    /// The files and folders that those options name.
    inputs: BTreeSet<PathBuf>,
    /// Where the rustc that built them is installed.
    sysroot: PathBuf,
    /// The folder with the checks of private exercises, and their own grader.
    private: Option<(Scratch, PathBuf)>,
    choice: Choice,
    /// Each compiler for kernels is prepared when the first kernel needs it.
    cuda: OnceLock<Result<CudaCompiler>>,
    rust: OnceLock<Result<Compiler>>,
}

/// Builds the grader, and gives a judge that uses it. Of `exercises`, only the private ones matter.
pub fn judge(profile: Profile, exercises: &[Exercise]) -> Result<Judge> {
    let choice = Choice::from_env()?;
    let artifacts = lessons::build_packages(&["workbook-grader".into()], profile)?;
    let grader = lessons::executable(&artifacts, "grader")?;
    let files = artifacts.iter().flat_map(|artifact| &artifact.filenames);
    // The grader's own folder holds no library that is needed, but whatever else has been built.
    let folders = files
        .filter_map(|file| file.parent())
        .filter(|it| Some(it.as_std_path()) != grader.parent());
    let mut inputs = BTreeSet::from_iter(folders.map(PathBuf::from));
    let mut libraries =
        BTreeSet::from_iter(inputs.iter().map(|it| format!("-Ldependency={}", it.display())));
    for (name, library) in CRATES {
        let named = artifacts.iter().filter(|artifact| artifact.target.name == library);
        let mut files = named.flat_map(|artifact| &artifact.filenames);
        let rlib = files.find(|file| file.extension() == Some("rlib"));
        let rlib = rlib.with_context(|| format!("{name} was not built"))?;
        libraries.insert(format!("--extern={name}={rlib}"));
        inputs.insert(rlib.into());
    }
    let mut tools = Tools {
        grader,
        libraries,
        inputs,
        sysroot: sysroot()?,
        private: None,
        choice,
        cuda: OnceLock::new(),
        rust: OnceLock::new(),
    };
    let private = Vec::from_iter(exercises.iter().filter(|exercise| exercise.is_private()));
    if !private.is_empty() {
        tools.add_checks(&private)?;
    }
    Ok(Judge::new(tools))
}

/// Prepares the compiler for kernels in Rust.
pub fn rust_compiler() -> Result<Compiler> {
    let announce = || eprintln!("Building Rust's core library for the device, which happens once");
    Compiler::new(&root().join("target/rust-kernels"), announce)
}

/// rustup picks a compiler by the current folder and the user's settings, so ask it once.
fn sysroot() -> Result<PathBuf> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let output = rustc.arg("--print=sysroot").current_dir(root()).output();
    let Output { status, stdout, stderr } = output.context("cannot run rustc")?;
    ensure!(status.success(), "rustc does not work:\n{}", String::from_utf8_lossy(&stderr));
    Ok(String::from_utf8(stdout)?.trim_end().into())
}

impl Tools {
    /// Builds the checks of private `exercises` as the crate `private`, and a grader for their kernels.
    fn add_checks(&mut self, exercises: &[&Exercise]) -> Result<()> {
        let folder = Scratch::new(&root().join("target"))?;
        let (library, grader) = (
            folder.path().join("libprivate.rlib"),
            folder.path().join("grader").with_extension(env::consts::EXE_EXTENSION),
        );
        let build = |tools: &Self, code: &str, output: &Path| {
            let built = tools.rustc(folder.path(), code, output, Trust::Full)?;
            let log = String::from_utf8_lossy(&built.stderr);
            ensure!(built.status.success(), "the private checks do not compile:\n{log}");
            Ok(())
        };
        build(self, &private::library(exercises), &library)?;
        self.libraries.insert(format!("--extern=private={}", library.display()));
        self.inputs.insert(library);
        build(self, &private::grader(exercises), &grader)?;
        self.private = Some((folder, grader));
        Ok(())
    }
}

impl Toolchain for Tools {
    fn empty_stage(&self) -> Result<Box<dyn AsRef<Path> + Sync>> {
        Ok(Box::new(nvrtc::empty_stage()?))
    }

    fn cuda(&self, stage: &Path, source: &Path, build: Build, trust: Trust) -> Result<Output> {
        let cuda = self.cuda.get_or_init(|| self.choice.install()).as_ref();
        cuda.map_err(|why| anyhow!("{why:#}"))?.compile_staged(stage, source, build, trust)
    }

    fn rust_compiler(&self) -> Result<&Compiler> {
        self.rust.get_or_init(rust_compiler).as_ref().map_err(|why| anyhow!("{why:#}"))
    }

    fn rustc(&self, stage: &Path, main: &str, executable: &Path, trust: Trust) -> Result<Output> {
        // Of a crate that is not named, rustc suggests no imports, or ones through private modules.
        let crates: String = CRATES.map(|(name, _)| format!("use {name} as _; ")).concat();
        fs::write(stage.join("main.rs"), format!("{main}\n{crates}"))?;
        let mut rustc = Command::new(self.sysroot.join("bin/rustc"));
        rustc
            .args(["--edition=2024", "-Cstrip=symbols", "-Aunused", "-Wunused-must-use"])
            .args(&self.libraries)
            .arg("--remap-path-prefix")
            .arg(format!("{}/=", stage.display()))
            .arg(stage.join("main.rs"))
            .arg("-o")
            .arg(executable)
            .env("TMPDIR", stage)
            .current_dir(root());
        let own = self.sysroot.join("lib");
        let reads = Vec::from_iter(self.inputs.iter().chain([&own]).map(PathBuf::as_path));
        trust.compile(&mut rustc, stage, &reads).context("cannot run rustc")
    }

    fn grader(&self, is_private: bool) -> &Path {
        match &self.private {
            Some((_, grader)) if is_private => grader,
            _ => &self.grader,
        }
    }
}
