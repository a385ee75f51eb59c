//! `cargo xtask learn`: the exercises.

mod answers;
mod class;
mod commands;
mod export;
mod grade;
mod gradebook;
mod points;
mod progress;
mod watch;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use answers::Answers;
use anyhow::Result;
use clap::{ArgAction, ArgMatches, Command, arg, value_parser};
use common::refuse;
use common::runner::Cause;
use emulator::trace::Tracing;
use judge::Judge;
use xtask::exercises::{self, Exercise, Language};
use xtask::lessons::Profile;

const WRONG_ANSWER: u8 = 1;
const BROKEN_SETUP: u8 = 3;

pub fn command() -> Command {
    let one = || arg!([NAME] "An exercise [default: the first that is not done]");
    let some = || arg!([NAME] ... "Exercises or lessons [default: all]");
    Command::new("learn")
        .about("Do the exercises: check each as it is saved, and move on when it passes")
        .args([
            arg!([NAME] "The exercise or lesson to start at [default: the first that is not done]"),
            arg!(--json "Print one JSON object for each exercise, and nothing else").global(true),
            arg!(--answers <DIR> "The folder of answers and progress [default: answers]")
                .env("WORKBOOK_ANSWERS")
                .value_parser(value_parser!(PathBuf))
                .global(true),
            arg!(--exercises <DIR> "A folder of private exercises, to add to the course's")
                .value_parser(value_parser!(PathBuf))
                .action(ArgAction::Append)
                .global(true),
            arg!(--language <LANGUAGE> "The language of kernels that have two [default: cuda]")
                .value_parser(["cuda", "rust"])
                .global(true),
        ])
        .subcommands([
            Command::new("list").about("List the exercises, and which are done").arg(some()),
            Command::new("check")
                .about("Check answers once")
                .arg(some().help("Exercises or lessons [default: the first that is not done]"))
                .arg(arg!(--all "Check every exercise").conflicts_with("NAME"))
                .args(Tracing::options()),
            Command::new("hint").about("Show one more hint").arg(one()),
            Command::new("solution").about("Show the solution").arg(one()),
            Command::new("reset")
                .about("Start an exercise again, keeping a copy of the answer")
                .arg(arg!(<NAME> "An exercise")),
            grade::command().arg(some()),
            export::command(),
            Command::new("verify")
                .about("Check that solutions pass, and that starters and wrong answers do not")
                .arg(some()),
        ])
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    Ok(dispatch(options).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        // Other commands fail with 1, which here must mean a wrong answer and nothing else.
        match Cause::of(&error).exit_status() {
            WRONG_ANSWER => BROKEN_SETUP,
            status => status,
        }
    }))
}

fn dispatch(options: &ArgMatches) -> Result<u8> {
    let (command, options) = options.subcommand().unwrap_or(("watch", options));
    let private = Vec::from_iter(options.get_many("exercises").unwrap_or_default());
    let exercises = exercises::with_private(&private)?;
    if command == "export" {
        return export::run(&exercises, options);
    }
    let names = Vec::from_iter(options.get_many::<String>("NAME").unwrap_or_default());
    let language = options.get_one::<String>("language").map(|name| Language::named(name));
    let course = Course {
        exercises: exercises.into_iter().map(|it| it.as_asked(language, &names)).collect(),
        is_bilingual: language.is_none(),
        answers: Answers::at(options.get_one("answers"))?,
        json: options.get_flag("json"),
    };
    let names: Vec<String> = names.iter().map(|name| without_path(name)).collect();
    // Grading must leave a student's folder as it came, and verifying has no use for one.
    if !["grade", "verify"].contains(&command) {
        course.answers.hand_out(&course.exercises)?;
    }
    match command {
        "list" => commands::list(&course, &course.select(&names)?),
        "check" => check(&course, &names, options),
        "hint" => commands::hint(&course, course.one(&names)?),
        "solution" => commands::solution(&course, course.one(&names)?),
        "reset" => commands::reset(&course, course.one(&names)?),
        "grade" => grade::run(&course, &course.select(&names)?, options),
        "verify" => commands::verify(&course, &course.select(&names)?),
        _ => watch::run(&course, &names),
    }
}

fn check(course: &Course, names: &[String], options: &ArgMatches) -> Result<u8> {
    let all = options.get_flag("all");
    match Tracing::asked_by(options).or_else(refuse)? {
        Some(_) if all || names.len() > 1 => refuse("--trace is for one exercise; name it"),
        Some(tracing) => commands::trace(course, course.one(names)?, tracing),
        None if names.is_empty() && !all => commands::check(course, &[course.one(names)?]),
        None => commands::check(course, &course.select(names)?),
    }
}

/// `list` shows files and a shell completes paths, so `answers/ch01-increment/triple.cu` is `triple`.
/// Any other dot stays, since a teacher's set may be called `week3.2`.
fn without_path(name: &str) -> String {
    let last = Path::new(name).file_name().and_then(OsStr::to_str).unwrap_or(name);
    last.strip_suffix(".cu").or(last.strip_suffix(".rs")).unwrap_or(last).into()
}

/// What every command works on.
struct Course {
    exercises: Vec<Exercise>,
    /// No language was chosen, so `grade` and `verify` look at both.
    is_bilingual: bool,
    answers: Answers,
    json: bool,
}

impl Course {
    fn judge(&self) -> Result<Judge> {
        crate::toolchain::judge(Profile::Dev, &self.exercises)
    }

    /// The exercises that are named, or whose lessons are. No names mean all.
    fn select(&self, names: &[String]) -> Result<Vec<&Exercise>> {
        let means = |name: &String, exercise: &Exercise| {
            [exercise.name(), &exercise.package].contains(&name.as_str())
        };
        let is_known = |name: &&String| self.exercises.iter().any(|known| means(name, known));
        if let Some(name) = names.iter().find(|name| !is_known(name)) {
            let advice = "`cargo xtask learn list` shows them";
            return refuse(format_args!("there is no exercise or lesson `{name}`; {advice}"));
        }
        let is_wanted = |exercise: &&Exercise| {
            names.is_empty() || names.iter().any(|name| means(name, exercise))
        };
        Ok(self.exercises.iter().filter(is_wanted).collect())
    }

    /// The exercise that is named, or else the first that is not done.
    fn one(&self, names: &[String]) -> Result<&Exercise> {
        match (names, &self.select(names)?[..]) {
            ([], _) => self
                .next_after(None)?
                .map_or_else(|| refuse("every exercise is done; name one"), Ok),
            ([name], [exercise]) if name == exercise.name() => Ok(exercise),
            (_, several) => {
                let several: Vec<_> = several.iter().map(|exercise| exercise.name()).collect();
                refuse(format_args!("that is a lesson; name one of {}", several.join(", ")))
            }
        }
    }

    /// The next exercise that is not done. After the last, the search goes on from the first.
    fn next_after(&self, current: Option<&Exercise>) -> Result<Option<&Exercise>> {
        let progress = self.answers.progress()?;
        let is_current = |other: &Exercise| current.is_some_and(|it| it.name() == other.name());
        let start = self.exercises.iter().position(is_current).map_or(0, |index| index + 1);
        let (earlier, later) = self.exercises.split_at(start);
        Ok(later.iter().chain(earlier).find(|exercise| !progress.of(exercise).done))
    }
}
