//! Runs a program on the emulator, and sums up what the checks found.

use std::env;
use std::ffi::OsString;
use std::fs::OpenOptions;
use std::path::{self, PathBuf};
use std::process;

use anyhow::{Context, Result};
use clap::{ArgMatches, Command, arg, value_parser};
use emulator::install;
use emulator::platform::{Journal, Temporary, end_with_parent};
use emulator::settings::{self, Checks, MAX_DEVICES, Settings};
use emulator::tally::{Count, Tally};
use emulator::trace::Tracing;
use report::record::Record;

use crate::failure::refuse;
use crate::home::{self, Home};
use crate::{cargo, nvrtc, runner};

/// The options, and the command to run.
pub fn command() -> Command {
    let hidden = |name| clap::Arg::new(name).long(name).action(clap::ArgAction::SetTrue).hide(true);
    let options = [
        arg!(--check <CHECKS> "all, none, or some of memory,init,race,sync")
            .env(settings::CHECK)
            .default_value("all")
            .value_parser(str::parse::<Checks>),
        arg!(--devices <N> "How many devices to show")
            .value_parser(value_parser!(u64).range(1..=MAX_DEVICES as u64)),
        arg!(--report <FILE> "Append findings and counters to this file, as lines of JSON")
            .value_parser(value_parser!(PathBuf)),
        arg!(--profile "Show counters for each kernel, and the timeline of streams"),
        arg!(<COMMAND> ... "The program and its arguments, such as `cargo test`")
            .trailing_var_arg(true)
            .value_parser(value_parser!(OsString)),
        hidden(cargo::AS_RUNNER),
        hidden(nvrtc::FETCH).conflicts_with("COMMAND"),
    ];
    Command::new("emulate")
        .about("Run a program on the emulator")
        .args(options)
        .args(Tracing::options())
}

/// Runs the command, and gives the exit status.
pub fn run(options: &ArgMatches, home: &Home) -> Result<u8> {
    if options.get_flag(nvrtc::FETCH) {
        return nvrtc::fetch(home).map(|()| 0);
    }
    let words =
        Vec::from_iter(options.get_many::<OsString>("COMMAND").unwrap_or_default().cloned());
    let (program, arguments) = words.split_first().context("no program was named")?;
    if options.get_flag(cargo::AS_RUNNER) {
        return runner::run(program, arguments, home);
    }

    let is_test = runner::is_test(program);
    let mut command = if is_test {
        let runner = home.again(cargo::AS_RUNNER);
        let mut command = process::Command::new(&runner[0]);
        command.args(&runner[1..]).arg("--").arg(program);
        command
    } else {
        process::Command::new(program)
    };
    home::lead_back_here(command.args(arguments))?;

    let counts = Temporary::file()?;
    let records = options.get_flag("profile").then(Temporary::file).transpose()?;
    let journal = records.as_ref().map(|file| Journal::open(file.path().into())).transpose()?;
    let inherited = Settings::from_env().or_else(refuse)?;
    configure(&mut command, options, &inherited, journal.as_ref())?;
    let sources = Vec::from_iter(home.sources.iter().chain(&inherited.sources).cloned());
    // The roots only help findings to quote their lines, so one that cannot be listed is no error.
    command.envs(env::join_paths(&sources).map(|roots| (settings::SOURCES, roots)));
    install::attach(&mut command)?;
    if cfg!(target_os = "linux") {
        install::put_first(&mut command, install::unpack_others(&runtime::LIBRARIES)?)?;
    }
    nvrtc::attach(&mut command, home)?;
    if !is_test {
        cargo::set_runner(&mut command, home);
    }
    cargo::stand_in_for_the_toolkit(&mut command)?;
    let tally = Tally::attach(&mut command, counts.path())?;
    let tracing = Tracing::asked_by(options).or_else(refuse)?;
    tracing.iter().for_each(|tracing| tracing.attach(&mut command));

    let status = end_with_parent(&mut command).status();
    let status =
        status.or_else(|why| refuse(format_args!("cannot run `{}`: {why}", program.display())))?;

    if let Some(journal) = journal {
        eprintln!("\n{}", profile(journal, sources)?);
    }
    // As cargo's runner, this program also gets the tests that have nothing to do with CUDA.
    if is_test && tally.get(Count::Starts) == 0 {
        tally.add(Count::Starts, 1);
        if arguments.iter().all(|word| word != "--list") {
            eprintln!("note: none of these tests started the emulator");
        }
    }
    let title = program.to_string_lossy();
    Ok(emulator::conclude(status, &tally, tracing.map(|tracing| tracing.finish(&title))))
}

/// Passes the options on to the emulator in `command`.
fn configure(
    command: &mut process::Command,
    options: &ArgMatches,
    inherited: &Settings,
    journal: Option<&Journal>,
) -> Result<()> {
    // The program may change its directory before it loads the emulator.
    let report = options.get_one::<PathBuf>("report").map(path::absolute).transpose()?;
    if let Some(report) = &report {
        let file = OpenOptions::new().create(true).append(true).open(report);
        file.or_else(|why| refuse(format_args!("cannot write {}: {why}", report.display())))?;
    }
    let reports = inherited.reports.iter().chain(&report).map(PathBuf::as_path);
    command.env(settings::REPORT, env::join_paths(reports.chain(journal.map(Journal::path)))?);

    // Counting is slow, and a lesson's journal is a report, which would otherwise turn it on.
    let counters_unset = env::var_os(settings::COUNTERS).is_none();
    let counts = inherited.counters || journal.is_some() || report.is_some() && counters_unset;
    command.env(settings::COUNTERS, if counts { "on" } else { "off" });
    command.envs(options.get_one::<Checks>("check").map(|set| (settings::CHECK, set.to_string())));
    command.envs(options.get_one::<u64>("devices").map(|n| (settings::DEVICES, n.to_string())));
    Ok(())
}

/// The text of `--profile`.
fn profile(mut journal: Journal, sources: Vec<PathBuf>) -> Result<String> {
    let (mut launches, mut operations) = (Vec::new(), Vec::new());
    for record in journal.new_records()?.iter().filter_map(Record::from_json) {
        match record {
            Record::Launch(launch) => launches.push(*launch),
            Record::Operation(operation) => operations.push(operation),
            _ => {}
        }
    }
    let mut settings = Settings::default();
    settings.sources = sources;
    Ok(report::profile::render(&launches, &operations, &|file| settings.source(file)))
}
