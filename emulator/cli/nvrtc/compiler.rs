//! NVIDIA's NVRTC: the program's own if it has one, or else the one that `cuda-emulate` supplies.

use std::env;
use std::ffi::{CStr, CString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::platform::Library;
use crate::variables;

/// The names under which a toolkit's NVRTC is installed, the newest first.
const VERSIONS: [&str; 3] = match cfg!(windows) {
    true => ["nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"],
    false => ["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"],
};

pub struct Compiler {
    pub library: Library,
    is_supplied: bool,
}

/// The compiler, which the first call loads. If there is none, that call says why.
pub fn compiler() -> Option<&'static Compiler> {
    static COMPILER: LazyLock<Option<Compiler>> = LazyLock::new(|| match own() {
        Some(library) => Some(Compiler { library, is_supplied: false }),
        None => {
            let library = fetch().and_then(|path| Library::open(&path));
            Some(Compiler {
                library: library.inspect_err(|why| tell(why)).ok()?,
                is_supplied: true,
            })
        }
    });
    COMPILER.as_ref()
}

/// The NVRTC that the program would have loaded without this one in its way.
fn own() -> Option<Library> {
    let is_real = |folder: &PathBuf| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        !name.is_empty() && name != "stubs" && !name.starts_with(variables::FRONT_FOLDER)
    };
    let on_path = paths("LD_LIBRARY_PATH").into_iter().filter(is_real);
    let candidates = on_path.map(|folder| folder.join("libnvrtc.so"));
    candidates.chain(VERSIONS.map(PathBuf::from)).find_map(|path| Library::open(&path).ok())
}

/// Has NVRTC and its headers fetched, unless that has been done. Gives the library's path.
fn fetch() -> Result<PathBuf, String> {
    if cfg!(target_os = "macos") {
        return Err("NVIDIA has no NVRTC for macOS; load PTX, or write the kernels in Rust".into());
    }
    let (Some(library), Ok(fetch)) = (env::var_os(variables::LIBRARY), env::var(variables::FETCH))
    else {
        return Err("this NVRTC works only under cuda-emulate, and with its environment".into());
    };
    if !Path::new(&library).exists() {
        let words = Vec::from_iter(fetch.split(' '));
        let status = Command::new(words[0]).args(&words[1..]).status();
        if !status.is_ok_and(|status| status.success()) {
            return Err("NVRTC and its headers could not be fetched".into());
        }
    }
    Ok(library.into())
}

impl Compiler {
    /// The program's options, with line information.
    pub fn options(&self, given: &[&CStr]) -> Vec<CString> {
        let has = |names: &[&str]| {
            let is_named = |option: &str| names.iter().any(|name| option.trim().starts_with(name));
            given.iter().any(|option| is_named(&option.to_string_lossy()))
        };
        let mut options = Vec::from_iter(given.iter().map(|&option| option.to_owned()));
        // NVRTC refuses an option that is given twice.
        if !has(&["-lineinfo", "--generate-line-info", "-G", "--device-debug"]) {
            options.push(c"-lineinfo".into());
        }
        // This is the default of CUDA 13, and takes all that the older defaults do.
        if self.is_supplied && !has(&["-arch", "--gpu-architecture"]) {
            options.push(c"-arch=compute_75".into());
        }
        options
    }

    /// The options that name the C headers, and those of the compiler's toolkit or else ours.
    pub fn header_options(&self) -> Vec<CString> {
        let beside = self.library.path().with_file_name("../include");
        let mut folders = paths(variables::C_HEADERS);
        if beside.join("cuda_fp16.h").exists() {
            folders.extend([beside.join("cccl"), beside]);
        } else if fetch().inspect_err(|why| tell(why)).is_ok() {
            folders.extend(paths(variables::HEADERS));
        }
        let option = |folder: &PathBuf| [b"-I", folder.as_os_str().as_encoded_bytes()].concat();
        folders.iter().flat_map(|folder| CString::new(option(folder))).collect()
    }
}

fn paths(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable).map_or_else(Vec::new, |list| env::split_paths(&list).collect())
}

/// Writes a line to standard error, as the emulator does.
pub fn tell(text: &str) {
    _ = io::stderr().write_all(format!("emulator: {text}\n").as_bytes());
}
