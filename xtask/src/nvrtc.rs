//! NVIDIA's run-time compiler, which turns CUDA C++ into PTX and needs no GPU.

use std::ffi::{CStr, CString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Output};

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Command, arg, value_parser};
use common::platform::{LOADER_PATH, symlink};
use common::unable;
use cuda_emulate::toolkit::{self, CURAND_HEADERS, HEADERS, LIBRARIES};
use cudarc::nvrtc::result as nvrtc;
use judge::{Build, Trust};
use kernels::tree;
use xtask::{Scratch, root};

/// The exit status of `xtask nvrtc` when the fault is not the source's.
const NO_COMPILER: u8 = 3;

/// Where the wheels are, from the workspace's root. Headers are named relative to that root too,
/// so that the same source gives the same bytes in any checkout.
pub fn toolkit() -> PathBuf {
    Path::new("target").join(toolkit::NAME)
}

/// The pinned compiler, installed.
pub struct Nvrtc {
    libraries: PathBuf,
    /// Noted early, because the system forgets the path once cargo has rebuilt a running xtask.
    xtask: PathBuf,
}

impl Nvrtc {
    /// Fetches NVIDIA's wheels, unless that has been done.
    pub fn install() -> Result<Self> {
        toolkit::install(&root().join("target")).map_err(unable)?;
        Ok(Self {
            libraries: root().join(toolkit()).join(LIBRARIES),
            xtask: std::env::current_exe()?,
        })
    }

    /// Compiles a file on a stage. The PTX is the standard output.
    ///
    /// Each file gets a fresh process, because NVRTC numbers its labels on from the last file.
    pub fn compile_staged(
        &self,
        stage: &Path,
        source: &Path,
        build: Build,
        trust: Trust,
    ) -> Result<Output> {
        let mut command = process::Command::new(&self.xtask);
        command
            .arg("nvrtc")
            .args((build == Build::Unoptimised).then_some("--unoptimised"))
            .arg("--")
            .arg(source)
            .current_dir(stage)
            .env(LOADER_PATH, &self.libraries);
        let reads = [&*root().join(toolkit()), &root().join("kernels/libc")];
        let output = trust.compile(&mut command, stage, &reads)?;
        ensure!(
            output.status.code() != Some(NO_COMPILER.into()),
            "NVRTC does not load; delete {} and try again",
            toolkit().display()
        );
        Ok(output)
    }
}

/// A folder laid out like the workspace, with nothing in it yet but the C headers and NVIDIA's.
pub fn empty_stage() -> Result<Scratch> {
    let stage = Scratch::new(&root().join("target"))?;
    for headers in unstaged().into_iter().filter(|_| !cfg!(windows)) {
        let link = stage.path().join(&headers);
        fs::create_dir_all(link.parent().unwrap_or(&link))?;
        symlink(root().join(headers), link)?;
    }
    Ok(stage)
}

/// The headers of which a stage has no copy. It has links to them, except on Windows.
fn unstaged() -> [PathBuf; 2] {
    [toolkit(), "kernels/libc".into()]
}

/// The option that makes NVRTC look in `folder`, which is named from the workspace's root.
fn include(folder: PathBuf) -> String {
    let is_absent = cfg!(windows) && unstaged().iter().any(|top| folder.starts_with(top));
    format!("-I{}", if is_absent { root().join(folder) } else { folder }.display())
}

/// The other end of [`Nvrtc::compile_staged`].
pub fn command() -> Command {
    let file = arg!(<FILE>).value_parser(value_parser!(PathBuf));
    Command::new("nvrtc").hide(true).args([file, arg!(--unoptimised)])
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    // SAFETY: loading NVRTC runs only its own initialisers.
    if !unsafe { cudarc::nvrtc::sys::is_culib_present() } {
        return Ok(NO_COMPILER);
    }

    let path: &PathBuf = options.get_one("FILE").expect("clap requires a file");
    let source = fs::read_to_string(path)?;
    let mut flags =
        tree::HEADER_FOLDERS.map(|folder| include(Path::new("kernels").join(folder))).to_vec();
    let headers = HEADERS.into_iter().chain([CURAND_HEADERS]);
    flags.extend(headers.map(|folder| include(toolkit().join(folder))));
    flags.extend(tree::options(&source).into_iter().map(String::from));
    if options.get_flag("unoptimised") {
        let conflicting = ["-G", "--device-debug", "-dopt", "--dopt", "-Xnvvm"];
        flags.retain(|flag| !conflicting.iter().any(|start| flag.starts_with(start)));
        // These give the code of -G without its description of variables, on which NVRTC crashes in
        // `cuda::atomic`. Without the second, a variable that only one path sets counts as set.
        flags.extend(["-Xnvvm=-opt=0", "-Xnvvm=-g"].map(String::from));
    }

    let name = CString::new(path.as_os_str().as_encoded_bytes())?;
    let text = CString::new(source).with_context(|| format!("{} is not UTF-8", path.display()))?;
    let program = nvrtc::create_program(&text, Some(&name))?;
    // SAFETY: `program` is live, as are its text and name. Both results end with a zero byte.
    let ptx = unsafe {
        let compiled = nvrtc::compile_program(program, &flags);
        eprint!("{}", CStr::from_ptr(nvrtc::get_program_log(program)?.as_ptr()).to_string_lossy());
        if compiled.is_err() {
            return Ok(1);
        }
        CStr::from_ptr(nvrtc::get_ptx(program)?.as_ptr()).to_string_lossy().into_owned()
    };

    let here = std::env::current_dir()?;
    for line in ptx.trim_end().lines() {
        println!("{}", relative_file_directive(line, &here).as_deref().unwrap_or(line));
    }
    Ok(0)
}

/// Rewrites a `.file` directive, in which NVRTC has made the path absolute. It escapes letters
/// beyond ASCII, so the `stage` is recognised by its own name, which has none.
fn relative_file_directive(line: &str, stage: &Path) -> Option<String> {
    let (head, path) = line.split_once('"').filter(|_| line.trim_start().starts_with(".file"))?;
    // On Windows it escapes each separator, and the unstaged headers are outside the stage.
    let path = if cfg!(windows) { path.replace(r"\\", "/") } else { path.into() };
    let after = |folder: &str| Some(path.split_once(&format!("/{folder}/"))?.1.to_owned());
    let in_libc = || after("kernels/libc").map(|file| format!("kernels/libc/{file}"));
    let path = after(toolkit::NAME).or(after(stage.file_name()?.to_str()?)).or_else(in_libc)?;
    Some(format!("{head}\"{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_compiler_is_the_one_that_fingerprints_name() {
        let (nvrtc, cccl) = (tree::NVRTC_VERSION, tree::CCCL_VERSION);
        assert_eq!(toolkit::NAME, format!("nvrtc-{nvrtc}-cccl-{cccl}"));
    }

    #[test]
    fn file_directives_lose_the_checkouts_path() {
        let rewrite = |line: &str| relative_file_directive(line, Path::new("/José \"J\"/.tmp7"));
        let ours = r#".file 1 "/Jos\303\251 \"J\"/.tmp7/kernels/ch04/shfl.cu""#;
        assert_eq!(rewrite(ours).unwrap(), r#".file 1 "kernels/ch04/shfl.cu""#);
        let theirs = format!(r#".file 2 "/José \"J\"/.tmp7/target/{}/nvidia/a.h""#, toolkit::NAME);
        assert_eq!(rewrite(&theirs).unwrap(), r#".file 2 "nvidia/a.h""#);
        assert_eq!(rewrite(r#".pragma "nounroll";"#), None);
    }
}
