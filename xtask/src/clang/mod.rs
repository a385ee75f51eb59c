//! Clang, which turns CUDA C++ into PTX where there is no NVRTC.
//!
//! It runs twice for a file: from the source to LLVM's IR, and from that to PTX. After each step the
//! text is adjusted where clang would otherwise differ from NVRTC in a way that a learner could see.

mod ir;
mod lines;
mod options;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result};
use common::unable;
use cuda_emulate::toolkit::{self, CURAND_HEADERS, HEADERS, LIBDEVICE, ZIG};
use judge::{Build, Trust};
use kernels::tree;
use options::Options;
use xtask::root;

/// NVRTC's PTX begins by naming the CUDA that it needs in these words, and a lesson reads them.
const HEADING: &str = "// For CUDA, release 12.4, by clang\n";

/// How clang begins to complain of a function that NVRTC may have built in.
const UNDECLARED: [&str; 3] = ["identifier '__", "identifier 'tex", "identifier 'surf"];
const NOT_BUILT_IN: &str = "note: with clang some of CUDA's rarer functions are missing; \
    docs/clang.md lists what takes NVRTC\n";

/// Where clang and NVIDIA's headers are.
pub fn folder() -> PathBuf {
    root().join("target").join(toolkit::CLANG_NAME)
}

/// Fetches them, unless that has been done.
pub fn install() -> Result<()> {
    toolkit::install_clang(&root().join("target")).map_err(unable)
}

/// Compiles a file on a stage. The PTX is the standard output.
pub fn compile_staged(stage: &Path, source: &Path, build: Build, trust: Trust) -> Result<Output> {
    let options = Options::new(&tree::read(&stage.join(source))?, build);
    let (toolkit, ours) = (folder(), ["kernels/libc", "kernels/clang"].map(|it| root().join(it)));
    let run = |step: &[String], input: &Path| {
        // `-cc1` is the compiler without its driver, so nothing on the host has a say in the PTX.
        let mut clang = Command::new(toolkit.join(ZIG));
        clang.args(["clang", "-cc1", "-o", "-"]).args(&options.both).args(step);
        clang.arg(input).current_dir(stage);
        let broken = || format!("clang does not run; delete {} and try again", toolkit.display());
        trust.compile(&mut clang, stage, &[&toolkit, &ours[0], &ours[1]]).with_context(broken)
    };

    let mut front = run(&[files(&toolkit, &ours), options.front.clone()].concat(), source)?;
    if !front.status.success() {
        let log = String::from_utf8_lossy(&front.stderr);
        if UNDECLARED.iter().any(|words| log.contains(words)) {
            front.stderr.extend(NOT_BUILT_IN.as_bytes());
        }
        return Ok(front);
    }
    let draft = source.with_extension("ll");
    let adjusted = ir::adjust(&String::from_utf8_lossy(&front.stdout), options.is_relocatable);
    fs::write(stage.join(&draft), adjusted)?;

    let back = run(&options.back, &draft)?;
    let ptx = lines::with_callers(&String::from_utf8_lossy(&back.stdout));
    let stdout = format!("{HEADING}{ptx}").into();
    Ok(Output { status: back.status, stdout, stderr: [front.stderr, back.stderr].concat() })
}

/// The options that say where headers and libdevice are. The PTX names them as NVRTC's does: ours
/// from the workspace's root, and NVIDIA's from the `toolkit`.
fn files(toolkit: &Path, [libc, builtins]: &[PathBuf; 2]) -> Vec<String> {
    let mut options = vec!["-Ikernels/include".into()];
    options.extend([builtins, libc].map(|ours| format!("-isystem{}", ours.display())));
    for headers in HEADERS.into_iter().chain([CURAND_HEADERS]) {
        options.push(format!("-isystem{}", toolkit.join(headers).display()));
    }
    for top in [root(), toolkit] {
        let renamed = ["debug", "macro"].map(|it| format!("-f{it}-prefix-map={}/=", top.display()));
        options.extend(renamed);
    }
    options.extend(["-include".into(), builtins.join("builtins.h").display().to_string()]);
    options
        .extend(["-mlink-builtin-bitcode".into(), toolkit.join(LIBDEVICE).display().to_string()]);
    options
}
