//! Makes a module of each lesson's `exercises/checks.rs`, and lists the checks of kernels.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = |name| env::var_os(name).map(PathBuf::from).unwrap_or_default();
    let chapters = folder("CARGO_MANIFEST_DIR").with_file_name("chapters");
    println!("cargo::rerun-if-changed={}", chapters.display());

    let (mut modules, mut kernels) = (String::new(), String::new());
    for lesson in entries(&chapters) {
        let checks = lesson.join("exercises/checks.rs");
        if checks.exists() {
            let module = stem(&lesson).replace('-', "_");
            modules += &format!("#[path = {checks:?}]\npub mod {module};\n");
            // A manifest names the files, so that a stray one in the folder cannot break the build.
            for line in fs::read_to_string(checks.with_file_name("exercises.toml"))?.lines() {
                let file = line.strip_prefix("file = \"");
                if let Some(name) = file.and_then(|file| file.strip_suffix(".cu\"")) {
                    kernels += &format!("({name:?}, {module}::{name}),\n");
                }
            }
        }
    }
    let table = format!("pub(crate) const KERNELS: &[(&str, crate::Check)] = &[\n{kernels}];\n");
    fs::write(folder("OUT_DIR").join("checks.rs"), modules + &table)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
