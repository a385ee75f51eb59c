//! Finds the answers in a folder that a student has handed in, wherever in it they are.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask::exercises::Exercise;

/// What `learn` itself keeps there, and what archivers and desktops add. Names are in lower case.
const CLUTTER: [&str; 5] = ["attempts", "progress.json", "__macosx", "desktop.ini", "thumbs.db"];

#[derive(Default)]
pub struct Submission {
    /// The files that are named like an exercise, by its file's name.
    named: HashMap<String, Vec<PathBuf>>,
    /// The other files, and the folders that were not searched.
    pub unrecognised: Vec<PathBuf>,
}

impl Submission {
    pub fn search(folder: &Path, exercises: &[Exercise]) -> Result<Self> {
        let named = exercises.iter().map(|exercise| (exercise.file.clone(), Vec::new()));
        let mut submission = Self { named: named.collect(), ..Self::default() };
        if folder.exists() {
            let entries = entries(folder);
            submission.add(entries.with_context(|| format!("cannot read {}", folder.display()))?);
        }
        Ok(submission)
    }

    /// The files that may be the answer to `exercise`, in order.
    pub fn files_for(&self, exercise: &Exercise) -> &[PathBuf] {
        &self.named[&exercise.file]
    }

    fn add(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            if name.starts_with('.') || CLUTTER.contains(&name.as_str()) {
                continue;
            }
            if let Some(files) = self.named.get_mut(name.trim_end_matches(".txt")) {
                files.push(path);
            } else if !path.is_symlink()
                && !is_the_workbooks(&path)
                && let Ok(entries) = entries(&path)
            {
                self.add(entries);
            } else {
                self.unrecognised.push(path);
            }
        }
    }
}

/// A student may hand in a whole checkout, or its `chapters`. Our solutions are no answers.
fn is_the_workbooks(folder: &Path) -> bool {
    let is_in_checkout = folder.with_file_name("xtask").join("Cargo.toml").exists();
    let is_solutions = folder.with_file_name("exercises.toml").exists();
    (is_in_checkout || is_solutions) && !folder.ends_with("answers")
}

fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
