//! `cargo xtask programs`: writes the page that lists every program.
//!
//! Each lesson's `main.rs` says which programs there are, its `originals.toml` what they
//! are ports of, and each file in `docs/runs` which have passed on the GPU that it is named for.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgMatches, Command, arg};
use kernels::tree;
use serde::Deserialize;
use xtask::{file_names, lessons, root, write_file};

const PAGE: &str = "docs/programs.md";

const INTRODUCTION: &str = "\
# Programs

<!-- Written by `cargo xtask programs`. Do not edit. -->

Run one with `cargo run -p LESSON -- PROGRAM`. Originals in `ch01/` to `ch12/` are the files of
*CUDA Fortran for Scientists and Engineers*, and sections are that book's. Those in `openacc/` are Jeff Larkin's
examples of OpenACC interoperability, and the other names are stand-alone examples. A program with no original is new here.

The tests run every program on the emulator (`ch08-mpi` only with `--features mpi`, and Thrust only with nvcc). A GPU is named where the program has
passed on it. To record a GPU, add the output of `run-all --device gpu` to `docs/runs/NAME.txt` and run
`cargo xtask programs`.
";

pub fn command() -> Command {
    Command::new("programs")
        .about("Write docs/programs.md: each program, its original, and where it has been run")
        .arg(arg!(--check "Only report whether the page is stale"))
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    let mut entries = Vec::new();
    for lesson in lessons::names(&[])? {
        let file = lessons::folder(&lesson).join("originals.toml");
        let originals = if file.exists() { tree::read(&file)? } else { String::new() };
        let programs = lessons::declared_programs(&lesson)?;
        let entry = Entry::new(lesson, programs, &originals);
        entries.push(entry.with_context(|| format!("in {}", file.display()))?);
    }
    let runs = Run::all_in(&root().join("docs/runs"))?;

    let (path, text) = (root().join(PAGE), page(&entries, &runs)?);
    if options.get_flag("check") {
        let is_current = tree::read(&path).is_ok_and(|old| old.lines().eq(text.lines()));
        ensure!(is_current, "{PAGE} is stale; run `cargo xtask programs`");
    } else {
        write_file(&path, &text)?;
    }
    println!("{PAGE} is current.");
    Ok(0)
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Original {
    files: Vec<String>,
    #[serde(default)]
    section: String,
}

/// A lesson, and its programs in order.
struct Entry {
    lesson: String,
    programs: Vec<(String, Original)>,
}

impl Entry {
    fn new(lesson: String, programs: Vec<String>, originals: &str) -> Result<Self> {
        let mut originals: BTreeMap<String, Original> = toml::from_str(originals)?;
        let with_original = |name: String| {
            let original = originals.remove(&name).unwrap_or_default();
            (name, original)
        };
        let programs = programs.into_iter().map(with_original).collect();
        if let Some(name) = originals.keys().next() {
            bail!("{lesson} has no program `{name}`");
        }
        Ok(Self { lesson, programs })
    }
}

/// What `run-all` printed on one kind of GPU.
struct Run {
    gpu: String,
    output: String,
}

impl Run {
    fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut runs = Vec::new();
        for name in file_names(folder)? {
            if let Some(gpu) = name.strip_suffix(".txt") {
                runs.push(Self { gpu: gpu.into(), output: tree::read(&folder.join(&name))? });
            }
        }
        Ok(runs)
    }

    /// A skip is no pass, and nor is a pass after moving to the emulator.
    fn has_passed(&self, lesson: &str, program: &str) -> bool {
        let pass = ["passed", lesson, program, "gpu"];
        self.output.lines().any(|line| line.split_whitespace().take(pass.len()).eq(pass))
    }
}

fn page(entries: &[Entry], runs: &[Run]) -> Result<String> {
    let mut page = INTRODUCTION.to_owned();
    for Entry { lesson, programs } in entries {
        writeln!(page, "\n## [{lesson}](../chapters/{lesson})\n")?;
        writeln!(page, "| Program | Original | Section | Run on |\n| --- | --- | --- | --- |")?;
        for (name, Original { files, section }) in programs {
            let files = Vec::from_iter(files.iter().map(|file| format!("`{file}`"))).join(", ");
            let passes = runs.iter().filter(|run| run.has_passed(lesson, name));
            let gpus: String = passes.map(|run| format!(", {}", run.gpu)).collect();
            let places = if gpus.is_empty() { " only" } else { &gpus };
            writeln!(page, "| `{name}` | {files} | {section} | emulator{places} |")?;
        }
    }
    Ok(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(originals: &str) -> Result<Entry> {
        Entry::new("ch01-a".into(), ["add", "add-2", "sum"].map(String::from).into(), originals)
    }

    #[test]
    fn only_a_pass_on_the_gpu_counts() -> Result<()> {
        let output = "passed   ch01-a add    gpu       0.31 s\n\
                      passed   ch01-a add-2  emulator  0.10 s\n\
                      skipped  ch01-a sum    gpu       0.00 s\n";
        let entry = entry("add = { files = ['a.cuf', 'b.cuf'], section = '1.3' }")?;
        let page = page(&[entry], &[Run { gpu: "T4".into(), output: output.into() }])?;
        let rows = "| `add` | `a.cuf`, `b.cuf` | 1.3 | emulator, T4 |\n\
                    | `add-2` |  |  | emulator only |\n\
                    | `sum` |  |  | emulator only |\n";
        assert!(page.ends_with(rows), "{page}");
        Ok(())
    }

    #[test]
    fn an_original_needs_its_program() {
        let error = entry("gone = { files = ['a.cuf'] }").err().map(|error| error.to_string());
        assert_eq!(error.as_deref(), Some("ch01-a has no program `gone`"));
    }
}
