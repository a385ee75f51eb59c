//! Finding NVIDIA's libraries, which cudarc looks for under too few names and only on the
//! loader's path.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, iter};

use anyhow::Result;
use emulator::install::{self, STANDS_IN_FOR};

use crate::platform::{self, LOADER_PATH, NotLoaded};
use crate::stop::{skip, unable};

/// Loads the library that cudarc will use for `name`, and gives its path.
pub fn load_as_cudarc_does(name: &str) -> Result<PathBuf, NotLoaded> {
    load_first(cudarcs_files(name))
}

fn cudarcs_files(name: &str) -> impl Iterator<Item = PathBuf> {
    // That is what NVIDIA calls its driver on Windows.
    let second = (cfg!(windows) && name == "cuda").then_some("nvcuda");
    iter::once(name).chain(second).flat_map(cudarc::get_lib_name_candidates).map(PathBuf::from)
}

/// If none of `files` loads, the first that exists says why.
pub fn load_first(files: impl Iterator<Item = PathBuf>) -> Result<PathBuf, NotLoaded> {
    let mut why = NotLoaded::Absent;
    for file in files {
        // SAFETY: the file has the name of one of NVIDIA's libraries, in a place that the user chose.
        match (unsafe { platform::load(&file) }, &why) {
            (Ok(path), _) => return Ok(path),
            (Err(reason), NotLoaded::Absent) => why = reason,
            (Err(_), NotLoaded::Refused(_)) => {}
        }
    }
    Err(why)
}

/// Loads the library `name` from wherever it is installed and gives its path, or says how to get it.
pub fn find(name: &str) -> Result<PathBuf, String> {
    // cuBLASLt comes with cuBLAS, in the same versions.
    let family = name.trim_end_matches("Lt");
    let known = STANDS_IN_FOR.iter().filter(|(known, _)| *known == family);
    let versions = known.flat_map(|(_, versions)| versions.iter().rev());
    let plain = install::file_name(name);
    let files = Vec::from_iter(versions.map(|version| match cfg!(windows) {
        true => format!("{name}64_{version}.dll"),
        false => format!("{plain}.{version}"),
    }));
    // A name with no folder is left to the loader.
    let folders = iter::once(PathBuf::new()).chain(installations());
    let elsewhere = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
    load_first(cudarcs_files(name).chain(elsewhere)).map_err(|why| {
        let trouble = match why {
            NotLoaded::Absent => "was not found; add its folder".into(),
            NotLoaded::Refused(said) => format!("does not load ({said}); add what it needs"),
        };
        let packages = match name {
            // cuTENSOR needs cuBLAS, and its package does not say so.
            "cutensor" => "cutensor-cu12 nvidia-cublas-cu12".into(),
            _ => format!("nvidia-{family}-cu12"),
        };
        format!(
            "{plain} {trouble} to {LOADER_PATH}, or run `pip install {packages}` in an \
             active virtual environment"
        )
    })
}

/// The library folders of the CUDA toolkit, and of pip's packages in the active environment.
fn installations() -> Vec<PathBuf> {
    let inside = |folder: PathBuf| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path())
    };
    let folder = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    let environment = folder("VIRTUAL_ENV").into_iter();
    let (toolkit, pythons, libraries) = if cfg!(windows) {
        // CUDA 13 moved its libraries one folder down.
        let toolkit = folder("CUDA_PATH").map(|path| [path.join("bin"), path.join(r"bin\x64")]);
        let pythons = Vec::from_iter(environment.map(|path| path.join("Lib")));
        (toolkit.map_or(Vec::new(), Vec::from), pythons, "bin")
    } else {
        let toolkit = folder("CUDA_HOME").unwrap_or("/usr/local/cuda".into());
        (
            vec![toolkit.join("lib64")],
            environment.flat_map(|path| inside(path.join("lib"))).collect(),
            "lib",
        )
    };
    let packages = (pythons.into_iter().map(|python| python.join("site-packages")))
        .flat_map(|packages| inside(packages.join("nvidia")).chain([packages.join("cutensor")]));
    toolkit.into_iter().chain(packages.map(|package| package.join(libraries))).collect()
}

/// Makes sure that cudarc can load the library `name`, or skips the program.
///
/// The loader reads its path only at start-up. So a library that cudarc would miss gets a link
/// under the name that cudarc tries first, and the process starts again with that on its path.
pub fn require(name: &str) -> Result<()> {
    let path = find(name).or_else(|why| skip(format_args!("{why}, or use --device emulator")))?;
    // By now the library is loaded, so a link to it opens even if its dependencies are far away.
    if load_as_cudarc_does(name).is_ok() {
        return Ok(());
    }
    let plain = install::file_name(name);
    let restarted = format!("WORKBOOK_LINKED_{name}");
    if env::var_os(&restarted).is_some() {
        let path = path.display();
        return Err(unable(format_args!("a link to {path} does not load; name it {plain}")));
    }
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1)).env(restarted, "1");
    install::alias(&mut command, &path, &plain).map_err(unable)?;
    Err(unable(platform::become_command(&mut command)).context("cannot restart the program"))
}
