//! `cargo xtask run-all`: runs every program of every lesson, and sums up.

use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Instant;

use anyhow::Result;
use clap::{ArgMatches, Command, arg, value_parser};
use common::internal::worst_status;
use serde_json::Value;
use xtask::lessons::{self, Lesson, Profile, json_lines};

use crate::bundle;

pub fn command() -> Command {
    Command::new("run-all").about("Run every program of every lesson").args([
        arg!(-p --package <LESSON> ... "Run only this lesson"),
        arg!(--json "Print one JSON object for each program, and nothing else"),
        arg!(-v --verbose "Show what the programs print"),
        arg!(--release "Build the lessons with the release profile"),
        arg!([OPTION] ... "Options for each lesson, such as --device gpu; these come last")
            .allow_hyphen_values(true)
            .value_parser(value_parser!(OsString)),
    ])
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    let wanted: Vec<String> = options.get_many("package").unwrap_or_default().cloned().collect();
    let profile = if options.get_flag("release") { Profile::Release } else { Profile::Dev };
    let passed_on: Vec<&OsString> = options.get_many("OPTION").unwrap_or_default().collect();
    // After the first of the lessons' options, clap passes ours on as well.
    let is_given = |flag: &str| passed_on.iter().any(|word| *word == flag);
    let mut run = Run {
        json: options.get_flag("json") || is_given("--json"),
        verbose: options.get_flag("verbose") || is_given("--profile"),
        options: &passed_on,
        records: Vec::new(),
        statuses: Vec::new(),
    };

    let lessons = match bundle::folder() {
        Some(folder) => bundle::lessons(&folder, &wanted)?,
        None => lessons::build(&wanted, profile)?,
    };
    for lesson in &lessons {
        for program in lesson.programs()? {
            if let Some(status) = run.program(lesson, &program.name)? {
                return Ok(status);
            }
        }
    }
    run.sum_up();
    Ok(worst_status(run.statuses))
}

struct Run<'a> {
    json: bool,
    verbose: bool,
    options: &'a [&'a OsString],
    records: Vec<Value>,
    statuses: Vec<u8>,
}

impl Run<'_> {
    /// Runs one program. If the lesson will not even start it, as with a bad option or a missing
    /// GPU, the others would not either: then this gives the exit status to stop with.
    fn program(&mut self, lesson: &Lesson, program: &str) -> Result<Option<u8>> {
        let start = Instant::now();
        let output = lesson.command().args([program, "--json"]).args(self.options).output()?;
        let status = output.status.code().map_or(1, |code| code as u8);
        let record = json_lines(&output)?.pop();
        if self.verbose || record.is_none() {
            io::stderr().write_all(&output.stderr)?;
        }
        let Some(record) = record else { return Ok(Some(status.max(1))) };

        if self.json {
            println!("{record}");
        } else {
            let field = |name| record[name].as_str().unwrap_or_default();
            let name = format!("{} {program}", lesson.name);
            let seconds = start.elapsed().as_secs_f64();
            println!("{:8} {name:48} {:8} {seconds:6.2} s", field("status"), field("device"));
            field("reason").lines().for_each(|line| println!("{:8} {line}", ""));
        }
        self.records.push(record);
        self.statuses.push(status);
        Ok(None)
    }

    fn sum_up(&self) {
        let count =
            |status| self.records.iter().filter(|record| record["status"] == status).count();
        let counts =
            ["passed", "failed", "skipped"].map(|status| format!("{} {status}", count(status)));
        if !self.json {
            println!("\n{}", counts.join(", "));
        }
    }
}
