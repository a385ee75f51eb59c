//! Finding the exercises. Each lesson lists its own in `exercises/exercises.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use judge::exercise::folder;
pub use judge::exercise::{Exercise, Kind, Language};
use kernels::tree;
use serde::Deserialize;

use crate::{file_names, lessons, root};

/// The list in each folder of exercises.
pub const MANIFEST: &str = "exercises.toml";
/// Where an edition for students has its teacher's own exercises, a folder for each set.
pub const TEACHERS_OWN: &str = "exercises";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    /// The lesson's place in its chapter.
    position: Option<u32>,
    exercise: Vec<Exercise>,
}

/// Every exercise of the course, in its order.
pub fn all() -> Result<Vec<Exercise>> {
    let mut manifests = Vec::new();
    for package in lessons::names(&[])? {
        if folder(&package).join(MANIFEST).exists() {
            let manifest = read(&folder(&package), &package)?;
            ensure!(manifest.position.is_some(), "the {MANIFEST} of {package} has no `position`");
            manifests.push(((lessons::chapter(&package), manifest.position), manifest.exercise));
        }
    }
    manifests.sort_by_key(|(place, _)| *place);
    with_distinct_names(manifests.into_iter().flat_map(|(_, exercises)| exercises).collect())
}

/// The same, followed by a teacher's own: those that came with this edition, and those in `sets`.
pub fn with_private(sets: &[&PathBuf]) -> Result<Vec<Exercise>> {
    let included = root().join(TEACHERS_OWN);
    let names = if included.exists() { file_names(&included)? } else { Vec::new() };
    let included = names.iter().map(|name| included.join(name));
    let included = included.filter(|set| set.join(MANIFEST).exists());

    let mut all = all()?;
    for set in included.chain(sets.iter().map(PathBuf::from)) {
        let set = set.canonicalize().with_context(|| format!("cannot use {}", set.display()))?;
        let name = set.file_name().unwrap_or_default().to_string_lossy();
        all.extend(read(&set, &name)?.exercise);
    }
    with_distinct_names(all)
}

fn with_distinct_names(all: Vec<Exercise>) -> Result<Vec<Exercise>> {
    for (index, exercise) in all.iter().enumerate() {
        let name = exercise.name();
        ensure!(
            all[..index].iter().all(|other| other.name() != name),
            "two exercises are `{name}`"
        );
    }
    Ok(all)
}

fn read(folder: &Path, package: &str) -> Result<Manifest> {
    let path = folder.join(MANIFEST);
    let manifest = toml::from_str(&tree::read(&path)?);
    let mut manifest: Manifest =
        manifest.with_context(|| format!("cannot use {}", path.display()))?;
    for exercise in &mut manifest.exercise {
        (exercise.package, exercise.folder) = (package.into(), folder.into());
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        let name = [".cu", ".rs"].iter().find_map(|ending| exercise.file.strip_suffix(ending));
        ensure!(
            name.is_some_and(|name| name.chars().all(is_plain)),
            "{} lists `{}`; name a file after its function, in lower case, and end it with .cu or .rs",
            path.display(),
            exercise.file
        );
    }
    Ok(manifest)
}
