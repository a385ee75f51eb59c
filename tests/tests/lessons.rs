//! A test for each program of each lesson, and another to show that its checks can fail.
//!
//! `WORKBOOK_LESSONS=ch01-errors,ch04-shfl` builds and tests only those lessons.

use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use tests::run;
use xtask::lessons::{self, Lesson, Profile};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments = Arguments::from_args();
    let wanted = std::env::var("WORKBOOK_LESSONS").unwrap_or_default();
    let wanted: Vec<String> = wanted.split_terminator(',').map(|name| name.trim().into()).collect();

    let mut trials = Vec::new();
    for lesson in lessons::build(&wanted, Profile::Dev)? {
        for program in lesson.programs()? {
            let mut add = |suffix: &str, test: Test| {
                let (lesson, program) = (lesson.clone(), program.name.clone());
                let name = format!("{}::{program}{suffix}", lesson.name);
                trials.push(Trial::ignorable_test(name, move || test(&lesson, &program)));
            };
            add("", passes);
            if program.checks_device_output {
                add("::fails_without_stores", fails_without_stores);
            }
        }
    }
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

type Test = fn(&Lesson, &str) -> Result<Completion, Failed>;

/// Runs on a GPU if there is one, as a learner's `cargo run` would.
fn passes(lesson: &Lesson, program: &str) -> Result<Completion, Failed> {
    ends_with("Program Passed", 0, lesson.command().arg(program))
}

/// The emulator's own checks are off here, so that the program's have to notice.
fn fails_without_stores(lesson: &Lesson, program: &str) -> Result<Completion, Failed> {
    let mut command = lesson.command();
    command.args([program, "--device", "emulator"]);
    command.env("WORKBOOK_INJECT", "drop-stores").env("WORKBOOK_CHECK", "none");
    ends_with("**** Program Failed ****", 1, &mut command)
}

/// A program that is skipped shows as ignored, with its reason, and never as passed.
fn ends_with(
    verdict: &str,
    status: i32,
    command: &mut std::process::Command,
) -> Result<Completion, Failed> {
    let ended = run(command);
    let last_line = ended.stdout.lines().last().unwrap_or_default();
    match last_line.strip_prefix("Program Skipped: ") {
        Some(reason) if ended.status == Some(0) => Ok(Completion::ignored_with(reason)),
        _ if last_line == verdict && ended.status == Some(status) => Ok(Completion::Completed),
        _ => Err(format!("expected `{verdict}`, but got {ended}").into()),
    }
}
