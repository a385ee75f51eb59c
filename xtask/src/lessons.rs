//! Finding, building and listing the lessons. No list of them is kept anywhere.

use std::env;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message};
use common::platform::{end_with_parent, exit_code};
use common::refuse;
use kernels::tree;
use serde::Deserialize;
use serde_json::Value;

use crate::{bare_code, file_names, root};

/// A lesson that has been built.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// The package's name, such as `ch04-shfl`.
    pub name: String,
    /// Its binary.
    pub executable: PathBuf,
}

/// What a lesson's `--list` says about one of its programs.
#[derive(Clone, Debug, Deserialize)]
pub struct Listed {
    /// The name that the command line uses.
    #[serde(rename = "program")]
    pub name: String,
    /// Whether it must fail when the device's writes are dropped.
    pub checks_device_output: bool,
    /// Those of its own options that take a value.
    pub options: Vec<String>,
}

/// What came of running one program.
pub struct Outcome {
    /// The lesson's exit status. Death by a signal counts as a failure.
    pub status: u8,
    /// The verdict as `--json` gives it, unless the lesson would not even start the program.
    pub record: Option<Value>,
    /// What it printed for people to read.
    pub text: String,
}

/// How to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// As `cargo run` does.
    Dev,
    /// With the features that `cargo test` turns on, so that no library is built a second time.
    /// Among them is the allocator that `--audit-memory` needs.
    Tested,
    /// As `cargo run --release` does.
    Release,
}

impl Lesson {
    /// A command that starts the lesson.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        end_with_parent(&mut command);
        command
    }

    /// Runs one program. What it prints is shown if `verbose`, or if it gives no verdict.
    pub fn run(
        &self,
        program: &str,
        options: &[impl AsRef<OsStr>],
        verbose: bool,
    ) -> Result<Outcome> {
        let output = self.command().args([program, "--json"]).args(options).output();
        let output = output.with_context(|| format!("cannot run {}", self.executable.display()))?;
        let record = serde_json::from_slice::<Value>(&output.stdout).ok();
        let record = record.filter(|record| record["status"].is_string());
        if verbose || record.is_none() {
            io::stderr().write_all(&output.stderr)?;
        }
        let text = String::from_utf8_lossy(&output.stderr).into();
        Ok(Outcome { status: exit_code(output.status), record, text })
    }

    /// Asks the lesson for its programs.
    pub fn programs(&self) -> Result<Vec<Listed>> {
        let output = self.command().args(["--list", "--json"]).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "{} could not list its programs", self.name);
        let programs = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let programs: Result<_, _> = programs.collect();
        programs.with_context(|| format!("{} gave a list that cannot be read", self.name))
    }
}

/// The 4 of `ch04-shfl`.
pub fn chapter(lesson: &str) -> Option<usize> {
    lesson.strip_prefix("ch")?.split_once('-')?.0.parse().ok()
}

/// Where a lesson's sources and its page are.
pub fn folder(lesson: &str) -> PathBuf {
    root().join("chapters").join(lesson)
}

/// The workspace's lessons: all of them, or only those that are `wanted`.
pub fn names(wanted: &[String]) -> Result<Vec<String>> {
    names_in(&root().join("chapters"), wanted)
}

/// The same among the entries of any `folder`, such as a bundle's.
pub fn names_in(folder: &Path, wanted: &[String]) -> Result<Vec<String>> {
    let mut names = file_names(folder)?;
    names.retain(|name| chapter(name).is_some() && !name.contains('.'));
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(name)) {
        let known = names.join(", ");
        return refuse(format_args!("there is no lesson `{unknown}`; the lessons are {known}"));
    }
    names.retain(|name| wanted.is_empty() || wanted.contains(name));
    ensure!(!names.is_empty(), "there are no lessons in {}", folder.display());
    Ok(names)
}

/// Builds the `wanted` lessons, or all of them if none is named.
pub fn build(wanted: &[String], profile: Profile) -> Result<Vec<Lesson>> {
    let names = names(wanted)?;
    let executables = build_binaries(&names, profile)?;
    let lessons = names.into_iter().zip(executables);
    Ok(lessons.map(|(name, executable)| Lesson { name, executable }).collect())
}

/// Builds each package, and gives the path of its binary of the same name.
pub fn build_binaries(packages: &[String], profile: Profile) -> Result<Vec<PathBuf>> {
    let artifacts = build_packages(packages, profile)?;
    packages.iter().map(|package| executable(&artifacts, package)).collect()
}

/// The binary of this name among the `artifacts`.
pub fn executable(artifacts: &[Artifact], name: &str) -> Result<PathBuf> {
    let mut named = artifacts.iter().filter(|artifact| artifact.target.name == name);
    let path = named.find_map(|artifact| artifact.executable.clone());
    Ok(path.with_context(|| format!("no binary called {name} was built"))?.into())
}

/// Builds each package, and gives all that went into them.
pub fn build_packages(packages: &[String], profile: Profile) -> Result<Vec<Artifact>> {
    let (options, selector): (&[&str], _) = match profile {
        Profile::Dev => (&[], "--package"),
        // Cargo counts the features of the tests' dependencies only if it builds a test. Any will do.
        Profile::Tested => (&["--workspace", "--test=layers"], "--bin"),
        Profile::Release => (&["--release"], "--package"),
    };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    let output = end_with_parent(&mut cargo)
        .args(["build", "--message-format=json-render-diagnostics"])
        .args(options)
        .args(packages.iter().flat_map(|package| [selector, package]))
        .current_dir(root())
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "the build failed");
    let mut artifacts = Vec::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        if let Message::CompilerArtifact(artifact) = message? {
            artifacts.push(artifact);
        }
    }
    Ok(artifacts)
}

/// The names of a lesson's programs, read from its `main.rs` so that nothing has to be built. They
/// are the calls, other than of methods, that begin with two strings: `new("name", "about", ..`.
/// The tests hold this to what `--list` says.
pub fn declared_programs(lesson: &str) -> Result<Vec<String>> {
    let code = bare_code(&tree::read(&folder(lesson).join("src/main.rs"))?);
    let names = code.match_indices("(\"").filter_map(|(at, opening)| {
        let before_callee = code[..at].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let (name, rest) = code[at + opening.len()..].split_once('"')?;
        (!before_callee.ends_with(['.', '!']) && rest.starts_with(",\"")).then(|| name.to_owned())
    });
    Ok(names.collect())
}
