//! The compiler for CUDA C++: NVRTC where it exists, and clang on macOS or on request.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Context, Result};
use common::{refuse, unable};
use cuda_emulate::toolkit;
use judge::{Build, Trust};
use kernels::tree;
use xtask::{Scratch, root, write_file};

use crate::clang;
use crate::nvrtc::{self, Nvrtc, empty_stage};

const VARIABLE: &str = "WORKBOOK_COMPILER";

/// Which of the two compilers is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Nvrtc,
    Clang,
}

impl Choice {
    /// The one that the user has asked for, or else the one for this system.
    pub fn from_env() -> Result<Self> {
        let has_nvrtc = env::consts::OS != "macos";
        match &*env::var_os(VARIABLE).unwrap_or_default().to_string_lossy() {
            "" | "nvrtc" if has_nvrtc => Ok(Self::Nvrtc),
            "" | "clang" => Ok(Self::Clang),
            "nvrtc" => refuse(format!("NVIDIA makes no NVRTC for macOS; unset {VARIABLE}")),
            other => refuse(format!("{VARIABLE} is `{other}`, but must be `nvrtc` or `clang`")),
        }
    }

    /// What messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvrtc => "NVRTC",
            Self::Clang => "clang",
        }
    }

    /// Where it is once it has been fetched.
    pub fn folder(self) -> PathBuf {
        match self {
            Self::Nvrtc => root().join(nvrtc::toolkit()),
            Self::Clang => clang::folder(),
        }
    }

    /// Fetches it, unless that has been done.
    pub fn install(self) -> Result<CudaCompiler> {
        let nvrtc = match self {
            Self::Nvrtc => Some(Nvrtc::install()?),
            Self::Clang => clang::install().map(|()| None)?,
        };
        Ok(CudaCompiler { folder: self.folder(), nvrtc })
    }
}

/// One of the two compilers, installed.
pub struct CudaCompiler {
    folder: PathBuf,
    /// Without this, it is clang.
    nvrtc: Option<Nvrtc>,
}

impl CudaCompiler {
    /// Compiles a file, named from the workspace's root. If the source has errors, they go to
    /// standard error and there is no PTX.
    pub fn compile(&self, source: &Path) -> Result<Option<String>> {
        let output =
            self.compile_staged(stage(source)?.path(), source, Build::Optimised, Trust::Full)?;
        io::stderr().write_all(&output.stderr)?;
        Ok(output.status.success().then(|| String::from_utf8(output.stdout)).transpose()?)
    }

    /// Compiles a file on a stage. The PTX is the standard output.
    pub fn compile_staged(
        &self,
        stage: &Path,
        source: &Path,
        build: Build,
        trust: Trust,
    ) -> Result<Output> {
        let is_for_curand = |line: &str| line.contains("include") && line.contains("curand");
        if tree::read(&stage.join(source))?.lines().any(is_for_curand) {
            toolkit::install_curand(&self.folder).map_err(unable)?;
        }
        match &self.nvrtc {
            Some(nvrtc) => nvrtc.compile_staged(stage, source, build, trust),
            None => clang::compile_staged(stage, source, build, trust),
        }
    }
}

/// A stage with clean copies of only the files that the fingerprint covers. NVRTC reads headers
/// itself, and would choke on a byte order mark.
fn stage(source: &Path) -> Result<Scratch> {
    let (stage, root) = (empty_stage()?, root().canonicalize()?);
    for (path, text) in tree::inputs(&root.join("kernels"), &root.join(source))? {
        let outside = || format!("{} is outside the workspace", path.display());
        let copy = stage.path().join(path.strip_prefix(&root).with_context(outside)?);
        if !copy.exists() {
            write_file(&copy, &text)?;
        }
    }
    Ok(stage)
}
