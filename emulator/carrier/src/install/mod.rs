//! Puts the emulator where a program's loader finds it in place of NVIDIA's libraries.

mod cache;
mod front;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io, iter};

use crate::platform::{self, LOADER_PATH, keep_private, link_library};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.so"));
const NAME: &str = "workbook_emulator";

/// The libraries that the emulator stands in for, each with the versions that programs ask for.
#[doc(hidden)]
pub const STANDS_IN_FOR: [(&str, &[u32]); 7] = [
    ("cuda", &[1]),
    ("cublas", &[11, 12, 13]),
    ("cufft", &[10, 11, 12]),
    ("curand", &[10]),
    ("cusolver", &[11, 12]),
    ("cusparse", &[11, 12]),
    ("cutensor", &[2]),
];

/// The plainest name of the library `name` on this system, which is the one that cudarc tries first.
#[doc(hidden)]
pub fn file_name(name: &str) -> String {
    format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")
}

/// Makes `command` run on the emulator, which is unpacked into the user's cache on first use.
pub fn attach(command: &mut Command) -> io::Result<()> {
    put_first(command, unpack()?)
}

/// Whether this process was started on the emulator.
pub fn is_attached() -> bool {
    let mut drivers = loader_path().into_iter().map(|folder| folder.join(file_name("cuda")));
    drivers.find(|driver| driver.exists()).is_some_and(|driver| is_emulator(&driver))
}

/// Whether `library` is one of the unpacked emulator's names.
#[doc(hidden)]
pub fn is_emulator(library: &Path) -> bool {
    library.with_file_name(file_name(NAME)).exists()
}

/// Writes whatever is missing or damaged, and gives the emulator's folder.
/// Each step is atomic, since tests and MPI ranks start together.
#[doc(hidden)]
pub fn unpack() -> io::Result<PathBuf> {
    if LIBRARY.is_empty() {
        return Err(io::Error::other("a build with the feature `engine` carries no emulator"));
    }
    cache::fill(concat!("emulator-", env!("LIBRARY_HASH")), |folder| {
        let emulator = PathBuf::from(file_name(NAME));
        keep_private(&folder.join(&emulator), LIBRARY)?;
        for (name, versions) in STANDS_IN_FOR {
            link_library(&folder.join(file_name(name)), &emulator)?;
            let versions = if cfg!(target_os = "linux") { versions } else { &[] };
            for file in versions.iter().map(|version| format!("lib{name}.so.{version}")) {
                match name {
                    "cuda" => link_library(&folder.join(file), &emulator)?,
                    _ => keep_private(&folder.join(&file), &front::named(&file))?,
                }
            }
        }
        if cfg!(windows) {
            link_library(&folder.join("nvcuda.dll"), &emulator)?;
        }
        Ok(())
    })
}

/// Keeps `files` in the cache's folder `name`, and gives that folder.
#[doc(hidden)]
pub fn keep(name: &str, files: &[(&str, &[u8])]) -> io::Result<PathBuf> {
    cache::fill(name, |folder| {
        files.iter().try_for_each(|(file, bytes)| {
            let path = folder.join(file);
            platform::create_private_folder(path.parent().unwrap_or(folder))?;
            keep_private(&path, bytes)
        })
    })
}

/// The same, in a folder for just this version of `files`, since several may be installed. Its name
/// begins with `prefix`.
#[doc(hidden)]
pub fn keep_version(prefix: &str, files: &[(&str, &[u8])]) -> io::Result<PathBuf> {
    keep(&format!("{prefix}{}", fingerprint(files)), files)
}

/// Writes further libraries into the cache, each given as its file name and its bytes, and gives
/// their folder.
#[doc(hidden)]
pub fn unpack_others(libraries: &[(&str, &[u8])]) -> io::Result<PathBuf> {
    keep_version("libraries-", libraries)
}

fn fingerprint(value: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(value))
}

/// Makes `command` find the library at `path` under the file name `alias`.
#[doc(hidden)]
pub fn alias(command: &mut Command, path: &Path, alias: &str) -> io::Result<()> {
    let name = format!("{alias}-{}", fingerprint(path));
    if cfg!(windows) {
        put_first(command, path.with_file_name(""))?;
    }
    put_first(command, cache::fill(&name, |folder| link_library(&folder.join(alias), path))?)
}

/// Makes the loader of `command` look in `folder` before the others on its path.
#[doc(hidden)]
pub fn put_first(command: &mut Command, folder: PathBuf) -> io::Result<()> {
    let path = env::join_paths(iter::once(folder).chain(loader_path_of(command)));
    command.env(LOADER_PATH, path.map_err(io::Error::other)?);
    Ok(())
}

/// The folders that the loader of `command` will be told to search.
#[doc(hidden)]
pub fn loader_path_of(command: &Command) -> Vec<PathBuf> {
    let set = command.get_envs().find_map(|(name, path)| path.filter(|_| name == LOADER_PATH));
    set.map_or_else(loader_path, |path| env::split_paths(path).collect())
}

/// The folders that the loader of this process was told to search.
#[doc(hidden)]
pub fn loader_path() -> Vec<PathBuf> {
    let path = env::var_os(LOADER_PATH).unwrap_or_default();
    env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty()).collect()
}
