//! Fetching a compiler and NVIDIA's headers, which are published as Python wheels.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use emulator::platform::{Temporary, end_with_parent, folder_lock};

use crate::platform::symlink;

const NVRTC_WHEEL: &str = "nvidia-cuda-nvrtc-cu12==12.4.127";
/// Zig's one program has all of clang in it, and is published for macOS too.
const CLANG_WHEEL: &str = "ziglang==0.17.1";
const HEADER_WHEELS: [&str; 3] = [
    "nvidia-cuda-runtime-cu12==12.4.127",
    "nvidia-cuda-cccl-cu12==12.6.77",
    "nvidia-cuda-nvcc-cu12==12.4.131",
];
/// NVIDIA has no wheels for macOS. With this option pip takes Linux's, whose headers serve anywhere.
const FOR_ANY_SYSTEM: &str = "--platform=manylinux2014_x86_64";

/// The name of the folder that holds the wheels.
pub const NAME: &str = "nvrtc-12.4.127-cccl-12.6.77";
/// Where in it the libraries are.
pub const LIBRARIES: &str =
    if cfg!(windows) { "nvidia/cuda_nvrtc/bin" } else { "nvidia/cuda_nvrtc/lib" };
/// Where in it the headers are.
pub const HEADERS: [&str; 3] =
    ["nvidia/cuda_runtime/include", "nvidia/cuda_cccl/include", "nvidia/cuda_nvcc/include"];

/// The name of the folder that holds clang, and the same [`HEADERS`].
pub const CLANG_NAME: &str = "clang-22.1.8-cccl-12.6.77";
/// Where in it the program is, which acts as clang when its first argument is `clang`.
pub const ZIG: &str = "ziglang/zig";
/// Where in it NVIDIA's mathematical functions are, as LLVM's bitcode.
pub const LIBDEVICE: &str = "nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc";

/// The headers of cuRAND's device API come with the whole library, which is larger than NVRTC.
const CURAND_WHEEL: &str = "nvidia-curand-cu12==10.3.5.147";
/// Where they are, once [`install_curand`] has added them.
pub const CURAND_HEADERS: &str = "nvidia/curand/include";

/// What Python is called. On Windows, `python3` only opens the Store.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// How to get what [`install`] needs.
pub const GET_PIP: &str = "install Python 3 with pip, which Debian and Ubuntu call python3-pip";

/// Fetches the wheels into the folder [`NAME`] of `cache`, unless that has been done.
pub fn install(cache: &Path) -> Result<()> {
    install_with(python, cache)
}

/// Fetches clang and NVIDIA's headers into the folder [`CLANG_NAME`] of `cache`, unless that has
/// been done.
pub fn install_clang(cache: &Path) -> Result<()> {
    let headers = [&[FOR_ANY_SYSTEM][..], &HEADER_WHEELS].concat();
    fetch(python, "clang", &[&[CLANG_WHEEL], &headers], cache, &cache.join(CLANG_NAME), |draft| {
        // Zig's own libraries are more than half of it, and no kernel needs them.
        fs::remove_dir_all(draft.join(ZIG).with_file_name("lib"))?;
        Ok(draft.into())
    })
}

/// Adds cuRAND's headers to the folder of either compiler, unless that has been done.
pub fn install_curand(compiler: &Path) -> Result<()> {
    let (folder, cache) = (compiler.join(CURAND_HEADERS), compiler.parent().unwrap_or(compiler));
    let headers = |draft: &Path| {
        fs::create_dir_all(folder.parent().unwrap_or(cache))?;
        Ok(draft.join(CURAND_HEADERS))
    };
    fetch(python, "NVIDIA's cuRAND", &[&[FOR_ANY_SYSTEM, CURAND_WHEEL]], cache, &folder, headers)
}

fn python() -> Command {
    Command::new(PYTHON)
}

fn install_with(python: impl Fn() -> Command, cache: &Path) -> Result<()> {
    let wheels = [&[NVRTC_WHEEL][..], &HEADER_WHEELS].concat();
    fetch(python, "NVIDIA's NVRTC", &[&wheels], cache, &cache.join(NAME), |draft| {
        // cudarc tries this name first, and must not find another toolkit's library under it.
        let library = if cfg!(windows) { "nvrtc64_120_0.dll" } else { "libnvrtc.so.12" };
        symlink(library, draft.join(LIBRARIES).join(emulator::install::file_name("nvrtc")))?;
        Ok(draft.into())
    })
}

/// Makes `folder`, unless it exists. Each of `pip_runs` names some wheels, which pip unpacks into a
/// draft. `finish` gives the part of the draft that becomes `folder`, so nobody finds half of it.
fn fetch(
    python: impl Fn() -> Command,
    what: &str,
    pip_runs: &[&[&str]],
    cache: &Path,
    folder: &Path,
    finish: impl FnOnce(&Path) -> Result<PathBuf>,
) -> Result<()> {
    if folder.exists() {
        return Ok(());
    }
    let unwritable = || format!("cannot write to {}", cache.display());
    // Tests start together, and one download serves them all.
    let turn =
        fs::create_dir_all(cache).and_then(|()| folder_lock(cache)).with_context(unwritable)?;
    _ = turn.lock();
    if folder.exists() {
        return Ok(());
    }

    let pip = python().args(["-m", "pip", "--version"]).output();
    let has_pip = pip.is_ok_and(|pip| pip.status.success());
    ensure!(has_pip, "compiling a kernel needs {what}; {GET_PIP}");
    eprintln!("Installing {what} and headers in {}, once.", folder.display());
    let scratch = Temporary::at(tempfile::tempdir_in(cache).with_context(unwritable)?.keep())?;
    let draft = scratch.path().join("wheels");
    for wheels in pip_runs {
        let output = end_with_parent(&mut python())
            .args(["-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--retries=1"])
            .args(["--only-binary=:all:", "--disable-pip-version-check", "--no-user", "--target"])
            .arg(&draft)
            .args(*wheels)
            .env("TMPDIR", scratch.path())
            .output()?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            bail!(
                "pip could not fetch {what} ({}); connect to the network, \
                 or copy {} from a machine that has it",
                complaint.trim().lines().last().unwrap_or("it gave no reason"),
                folder.display()
            );
        }
    }
    match fs::rename(finish(&draft)?, folder) {
        // Where there are no locks, another process may have installed it meanwhile.
        Err(_) if folder.exists() => Ok(()),
        renamed => Ok(renamed?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is said when this is what stands for Python. Nothing may be left behind.
    fn failure(python: &[&str]) -> String {
        let target = tempfile::tempdir().unwrap();
        let command = || {
            let mut command = Command::new(python[0]);
            command.args(&python[1..]);
            command
        };
        let error = install_with(command, target.path()).unwrap_err();
        assert_eq!(fs::read_dir(target.path()).unwrap().count(), 0);
        error.to_string()
    }

    #[test]
    #[cfg_attr(windows, ignore = "needs Unix")]
    fn without_python_or_pip_it_says_what_to_install() {
        assert!(failure(&["/nowhere/python3"]).ends_with(GET_PIP));
        let no_pip = "echo 'python3: No module named pip' >&2; exit 1";
        assert!(failure(&["sh", "-c", no_pip]).ends_with(GET_PIP));
    }

    #[test]
    #[cfg_attr(windows, ignore = "needs Unix")]
    fn without_a_network_it_gives_pips_last_word_and_a_way_round() {
        let offline = "[ $2 = --version ] && exit
            echo 'WARNING: Retrying\nERROR: No matching distribution' >&2; exit 1";
        let said = failure(&["sh", "-c", offline]);
        assert!(
            said.contains("(ERROR: No matching distribution); connect to the network, or copy")
        );
    }
}
