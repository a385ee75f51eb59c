//! `learn export`: a copy of the workbook for students, with nothing that gives a solution away.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Command, arg, value_parser};
use common::refuse;
use kernels::tree;
use toml::{Table, Value};
use xtask::exercises::{Exercise, MANIFEST, TEACHERS_OWN};
use xtask::root;

/// These quote the solutions, or cannot pass without them.
const LEFT_OUT: [&str; 3] = [".ci", ".github", "tests/tests/learn"];
/// The parts of a manifest's entry that describe answers.
const ANSWER_KEYS: [&str; 3] = ["fails_with", "wrong", "right"];

pub fn command() -> Command {
    Command::new("export").about("Copy the workbook for students, without the solutions").args([
        arg!(<DIR> "A new or empty folder").value_parser(value_parser!(PathBuf)),
        arg!(--hints <N> "How many of each exercise's hints to keep; the last is never kept")
            .default_value("1")
            .value_parser(value_parser!(usize)),
    ])
}

pub fn run(exercises: &[Exercise], options: &ArgMatches) -> Result<u8> {
    let folder: &PathBuf = options.get_one("DIR").expect("clap requires a folder");
    let hints = *options.get_one("hints").expect("it has a default");
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if !is_empty && fs::symlink_metadata(folder).is_ok() {
        return refuse(format_args!("{} is in use; name a new or empty folder", folder.display()));
    }

    if let Some([first, second]) = sets_of_one_name(exercises) {
        let (first, second) = (first.display(), second.display());
        return refuse(format_args!("{first} and {second} would become one folder; rename one"));
    }

    // All is read before anything is written, so that a fault in the checkout leaves no half.
    let mut edition = Vec::new();
    for (name, source) in files(exercises)? {
        let content = content(&source, hints);
        edition.push((name, content.with_context(|| format!("cannot use {}", source.display()))?));
    }
    for (name, (bytes, permissions)) in edition {
        let path = folder.join(name);
        let write = || -> io::Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut file = File::create_new(&path)?;
            file.write_all(&bytes)?;
            file.set_permissions(permissions)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    eprintln!("Wrote {}, with {} exercises and no solutions.", folder.display(), exercises.len());
    Ok(0)
}

/// The folders of two private sets that have the same name, if there are such.
fn sets_of_one_name(exercises: &[Exercise]) -> Option<[&Path; 2]> {
    let mut folders = BTreeMap::new();
    exercises.iter().filter(|exercise| exercise.is_private()).find_map(|exercise| {
        let first = *folders.entry(&exercise.package).or_insert(&exercise.folder);
        (*first != exercise.folder).then_some([first.as_path(), &exercise.folder])
    })
}

/// Each file of the edition, and the file that it is made from.
fn files(exercises: &[Exercise]) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let is_solution = |file: &Path| {
        let mut folders = file.ancestors().filter(|folder| folder.ends_with("solutions"));
        folders.any(|folder| folder.with_file_name(MANIFEST).exists())
    };
    let mut files =
        BTreeMap::from_iter(tracked()?.into_iter().map(|it| (it.clone(), root().join(it))));
    files.retain(|name, source| {
        source.is_file() && !is_solution(source) && !LEFT_OUT.iter().any(|it| name.starts_with(it))
    });
    for exercise in exercises.iter().flat_map(Exercise::versions) {
        for file in [&exercise.file, "checks.rs", MANIFEST] {
            let source = exercise.folder.join(file);
            if exercise.is_private() {
                files.insert(Path::new(TEACHERS_OWN).join(&exercise.package).join(file), source);
            } else {
                let name = source.strip_prefix(root())?;
                ensure!(files.contains_key(name), "git does not track {}; add it", name.display());
            }
        }
    }
    Ok(files)
}

/// The files that git tracks. Any others in a teacher's checkout may well be private.
fn tracked() -> Result<Vec<PathBuf>> {
    let output = process::Command::new("git").args(["ls-files", "-z"]).current_dir(root()).output();
    let output = output.context("cannot run git, which tells the workbook's files from yours")?;
    ensure!(output.status.success(), "export from a checkout that `git clone` has made");
    Ok(String::from_utf8(output.stdout)?.split_terminator('\0').map(PathBuf::from).collect())
}

fn content(source: &Path, hints: usize) -> Result<(Vec<u8>, fs::Permissions)> {
    let permissions = fs::metadata(source)?.permissions();
    if !source.ends_with(MANIFEST) {
        return Ok((fs::read(source)?, permissions));
    }
    // Comments describe answers too, and are lost on the way through a table.
    let mut manifest: Table = tree::read(source)?.parse()?;
    let entries = manifest.get_mut("exercise").and_then(Value::as_array_mut).into_iter().flatten();
    entries.for_each(|entry| remove_answers(entry, hints));
    Ok((toml::to_string(&manifest)?.into(), permissions))
}

/// Takes the answers out of an entry and its twin's. The last hint is most of the solution.
fn remove_answers(entry: &mut Value, hints: usize) {
    let Value::Table(entry) = entry else { return };
    entry.retain(|key, _| !ANSWER_KEYS.contains(&key));
    if let Some(Value::Array(all)) = entry.get_mut("hints") {
        all.pop();
        all.truncate(hints);
    }
    entry.get_mut("rust").into_iter().for_each(|twin| remove_answers(twin, hints));
}
