//! Puts the emulator where a program's loader finds it in place of NVIDIA's libraries.

use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, iter};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.so"));
const FILE_NAME: &str = "libworkbook_emulator.so";
const LOADER_PATH: &str = "LD_LIBRARY_PATH";

/// The libraries that the emulator stands in for, each with the versions that programs ask for.
const STANDS_IN_FOR: [(&str, &[u32]); 7] = [
    ("cuda", &[1]),
    ("cublas", &[11, 12, 13]),
    ("cufft", &[10, 11, 12]),
    ("curand", &[10]),
    ("cusolver", &[11, 12]),
    ("cusparse", &[11, 12]),
    ("cutensor", &[2]),
];

/// Makes `command` run on the emulator, which is unpacked into the user's cache on first use.
pub fn attach(command: &mut Command) -> io::Result<()> {
    if LIBRARY.is_empty() {
        return Err(io::Error::other("a build with the feature `engine` carries no emulator"));
    }
    let folder = cache()?.join(concat!("cuda-workbook/emulator-", env!("LIBRARY_HASH")));
    let explain = |why: &dyn std::error::Error| {
        io::Error::other(format!(
            "cannot unpack the emulator into {}: {why}; set XDG_CACHE_HOME to another folder",
            folder.display()
        ))
    };
    let path = env::join_paths(iter::once(folder.clone()).chain(loader_path()));
    command.env(LOADER_PATH, path.map_err(|why| explain(&why))?);
    unpack(&folder).map_err(|why| explain(&why))
}

/// Whether this process was started on the emulator.
pub fn is_attached() -> bool {
    let driver = loader_path().into_iter().find(|folder| folder.join("libcuda.so").exists());
    driver.is_some_and(|folder| folder.join(FILE_NAME).exists())
}

fn loader_path() -> Vec<PathBuf> {
    let path = env::var_os(LOADER_PATH).unwrap_or_default();
    env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

fn cache() -> io::Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    chosen
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .ok_or_else(|| io::Error::other("the emulator needs a cache folder; set XDG_CACHE_HOME"))
}

/// Writes whatever is missing. Each step is atomic, since tests and MPI ranks start together.
fn unpack(folder: &Path) -> io::Result<()> {
    let library = folder.join(FILE_NAME);
    if !fs::metadata(&library).is_ok_and(|file| file.len() == LIBRARY.len() as u64) {
        let draft =
            folder.join(format!("draft-{}-{:?}", process::id(), std::thread::current().id()));
        fs::create_dir_all(folder)?;
        fs::write(&draft, LIBRARY)?;
        fs::rename(draft, library)?;
    }
    for (name, versions) in STANDS_IN_FOR {
        let versioned = versions.iter().map(|version| format!("lib{name}.so.{version}"));
        for link in versioned.chain([format!("lib{name}.so")]) {
            match symlink(FILE_NAME, folder.join(link)) {
                Err(why) if why.kind() != ErrorKind::AlreadyExists => return Err(why),
                _ => {}
            }
        }
    }
    Ok(())
}
