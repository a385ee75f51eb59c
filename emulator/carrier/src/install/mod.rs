//! Puts the emulator where a program's loader finds it in place of NVIDIA's libraries.

mod cache;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io, iter};

use crate::platform::{self, LOADER_PATH, keep_private, link_library};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.so"));
/// An empty library that needs the emulator, with `PLACEHOLDER` for its SONAME.
const FRONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/front.so"));
const PLACEHOLDER: &[u8] = env!("PLACEHOLDER").as_bytes();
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
                    _ => keep_private(&folder.join(&file), &front(&file))?,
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

/// A library called `name` that brings the emulator with it. The loader takes all links to one file
/// for one library, but lists this under its own name, and so the emulator sees which version the
/// program asked for.
fn front(name: &str) -> Vec<u8> {
    let mut bytes = FRONT.to_vec();
    let start = bytes.windows(PLACEHOLDER.len()).position(|text| text == PLACEHOLDER);
    let soname = &mut bytes[start.expect("the build script sets it")..][..PLACEHOLDER.len()];
    soname.fill(0);
    soname[..name.len()].copy_from_slice(name.as_bytes());
    // The same text names the library's version, whose definition also holds a hash of it.
    let [old, new] = [PLACEHOLDER, name.as_bytes()].map(|text| elf_hash(text).to_ne_bytes());
    bytes.as_chunks_mut().0.iter_mut().filter(|word| **word == old).for_each(|word| *word = new);
    bytes
}

fn elf_hash(name: &[u8]) -> u32 {
    name.iter().fold(0, |hash, &byte| {
        let hash = (hash << 4).wrapping_add(byte.into());
        (hash ^ (hash >> 24 & 0xf0)) & 0x0fff_ffff
    })
}

/// Makes `command` find further libraries, each given as its file name and its bytes.
#[doc(hidden)]
pub fn attach_others(command: &mut Command, libraries: &[(&str, &[u8])]) -> io::Result<()> {
    put_first(command, unpack_others(libraries)?)
}

/// Writes such libraries into the cache, and gives their folder.
#[doc(hidden)]
pub fn unpack_others(libraries: &[(&str, &[u8])]) -> io::Result<PathBuf> {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(libraries);
    cache::fill(&format!("libraries-{hash:016x}"), |folder| {
        libraries.iter().try_for_each(|(name, bytes)| keep_private(&folder.join(name), bytes))
    })
}

/// Makes `command` find the library at `path` under the file name `alias`.
#[doc(hidden)]
pub fn alias(command: &mut Command, path: &Path, alias: &str) -> io::Result<()> {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(path);
    let name = format!("{alias}-{hash:016x}");
    if cfg!(windows) {
        put_first(command, path.with_file_name(""))?;
    }
    put_first(command, cache::fill(&name, |folder| link_library(&folder.join(alias), path))?)
}

/// Makes the loader of `command` look in `folder` before the others on its path.
#[doc(hidden)]
pub fn put_first(command: &mut Command, folder: PathBuf) -> io::Result<()> {
    let set = command.get_envs().find_map(|(name, path)| path.filter(|_| name == LOADER_PATH));
    let others = set.map_or_else(loader_path, |path| env::split_paths(path).collect());
    let path = env::join_paths(iter::once(folder).chain(others));
    command.env(LOADER_PATH, path.map_err(io::Error::other)?);
    Ok(())
}

/// The folders that the loader of this process was told to search.
#[doc(hidden)]
pub fn loader_path() -> Vec<PathBuf> {
    let path = env::var_os(LOADER_PATH).unwrap_or_default();
    env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty()).collect()
}
