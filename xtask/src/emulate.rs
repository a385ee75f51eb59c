//! `cargo xtask emulate`: runs any program that uses the CUDA driver API on the emulator.

use std::ffi::OsString;
use std::fs::OpenOptions;
use std::os::unix::process::ExitStatusExt;
use std::path::{self, PathBuf};
use std::process;

use anyhow::{Context, Result};
use clap::{ArgMatches, Command, arg, value_parser};
use common::internal::{Journal, Report, emulate, end_with_parent, unable};
use common::refuse;
use emulator::settings::{self, Checks, MAX_DEVICES, Settings};

pub fn command() -> Command {
    Command::new("emulate").about("Run a program on the emulator").args([
        arg!(--check <CHECKS> "all, none, or some of memory,init,race,sync")
            .env(settings::CHECK)
            .default_value("all")
            .value_parser(str::parse::<Checks>),
        arg!(--devices <N> "How many devices to show")
            .value_parser(value_parser!(u64).range(1..=MAX_DEVICES as u64)),
        arg!(--report <FILE> "Append findings and counters to this file, as lines of JSON")
            .value_parser(value_parser!(PathBuf)),
        arg!(--profile "Show counters for each kernel, and the timeline of streams"),
        arg!(<COMMAND> ... "The program and its arguments")
            .trailing_var_arg(true)
            .value_parser(value_parser!(OsString)),
    ])
}

pub fn run(options: &ArgMatches) -> Result<u8> {
    let mut journal = Journal::create()?;
    let mut command = prepare(options, &journal)?;
    let status = end_with_parent(&mut command).status().or_else(|why| {
        refuse(format_args!("cannot run `{}`: {why}", command.get_program().display()))
    })?;

    let mut report = Report::default();
    report.extend(journal.new_records()?);
    if options.get_flag("profile") {
        eprintln!("\n{}", report.profile());
    }
    if !report.findings.is_empty() {
        let plural = if report.findings.len() == 1 { "" } else { "s" };
        eprintln!("The emulator found {} mistake{plural}.", report.findings.len());
        return Ok(1);
    }
    // As in a shell, death by a signal shows as 128 plus its number.
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}

fn prepare(options: &ArgMatches, journal: &Journal) -> Result<process::Command> {
    let inherited = Settings::from_env().or_else(refuse)?;
    let mut words = options.get_many::<OsString>("COMMAND").unwrap_or_default();
    let mut command = process::Command::new(words.next().context("no program was named")?);
    command.args(words);

    // The program may change its directory before it loads the emulator.
    let report = options.get_one::<PathBuf>("report").map(path::absolute).transpose()?;
    if let Some(report) = &report {
        let file = OpenOptions::new().create(true).append(true).open(report);
        file.or_else(|why| refuse(format_args!("cannot write {}: {why}", report.display())))?;
    }
    let reports = Vec::from_iter(report.as_deref().into_iter().chain([journal.path()]));
    emulate(&mut command, &reports).map_err(unable)?;

    // Counting is slow, and the journal is a report, which would otherwise turn it on.
    let counters_unset = std::env::var_os(settings::COUNTERS).is_none();
    let counts =
        inherited.counters || options.get_flag("profile") || report.is_some() && counters_unset;
    command.env(settings::COUNTERS, if counts { "on" } else { "off" });
    command.envs(options.get_one::<Checks>("check").map(|set| (settings::CHECK, set.to_string())));
    command.envs(options.get_one::<u64>("devices").map(|n| (settings::DEVICES, n.to_string())));
    Ok(command)
}
