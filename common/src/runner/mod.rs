//! A lesson's `main`: reads the command line, chooses the device, and runs each program.
//!
//! A fault spoils a CUDA context for good, and the loader reads its path only at start-up. So the
//! lesson starts itself again as a *worker* for each program.

mod backend;
mod cli;
mod emergency;
mod outcome;
mod worker;

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, io};

use anyhow::{Context, Result, bail, ensure};
use backend::Backend;
pub use backend::{emulate, source_roots};
pub use cli::{Options, check_out_folder};
use emulator::settings::{self, Settings};
use outcome::{BAD_USAGE, FAILED, UNABLE, Verdict};
pub use outcome::{exit_status_of, worst_status};
use serde_json::{Map, Value, json};

use crate::Program;
use crate::lab::Emulation;
use crate::machine::driver::{self, Driver, Unusable};
use crate::machine::platform::{self, Journal};
use crate::stop::Stop;

/// Runs the programs that the command line asks for, and gives the exit status for `main`.
pub fn run(package: &'static str, programs: &[Program]) -> ExitCode {
    platform::end_quietly_on_closed_pipe();
    let lesson = Lesson { package, programs, options: Options::parse(package, programs) };
    ExitCode::from(lesson.run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        if error.is::<Stop>() { BAD_USAGE } else { UNABLE }
    }))
}

struct Lesson<'a> {
    package: &'static str,
    programs: &'a [Program],
    options: Options,
}

impl Lesson<'_> {
    fn run(&self) -> Result<u8> {
        if self.options.is_set("list") {
            self.list();
            return Ok(0);
        }
        let settings = Settings::from_env().map_err(Stop::Usage)?;
        if let Some(assignment) = self.options.assignment() {
            return self.work(assignment, settings);
        }

        // A program writes its files last, and that would be a late time to learn of this.
        self.options.value::<PathBuf>("out").as_deref().map(check_out_folder).transpose()?;
        let gpus = self.usable_gpus()?;
        let named: Option<String> = self.options.value("program");
        let mut statuses = Vec::new();
        for program in self.programs {
            match &named {
                Some(name) if name != program.name => continue,
                None if !self.options.is_set("json") => {
                    let gap = if statuses.is_empty() { "" } else { "\n" };
                    println!("{gap}== {}: {}", program.name, program.about);
                }
                _ => {}
            }
            statuses.push(self.start(program, gpus, named.is_some())?);
        }
        Ok(worst_status(statuses))
    }

    fn list(&self) {
        let width = self.programs.iter().map(|program| program.name.len()).max().unwrap_or(0);
        for Program { name, about, checks_device_output, options, .. } in self.programs {
            if self.options.is_set("json") {
                let with_values = options.iter().filter(|option| option.value.is_some());
                let record = json!({
                    "package": self.package,
                    "program": name,
                    "about": about,
                    "checks_device_output": checks_device_output,
                    "options": Vec::from_iter(with_values.map(|option| option.name)),
                });
                println!("{record}");
            } else {
                println!("{name:width$}  {about}");
            }
        }
    }

    /// How many GPUs the user lets the programs have.
    fn usable_gpus(&self) -> Result<usize> {
        let wanted = self.options.device();
        if wanted == Some(Backend::Emulator) {
            return Ok(0);
        }
        Driver::find().and_then(|driver| driver.usable_gpus()).or_else(|why| {
            let Unusable { cause, cure } = why;
            if wanted == Some(Backend::Gpu) {
                bail!("there is no usable GPU: {cause}; {cure}, or use --device emulator");
            }
            eprintln!("Running on the emulator: {cause}. To use a GPU, {cure}.");
            Ok(0)
        })
    }

    /// Runs one program wherever it can run, and gives its exit status.
    fn start(&self, program: &Program, gpus: usize, alone: bool) -> Result<u8> {
        let needed = *program.devices.start();
        let backend = if gpus >= needed { Backend::Gpu } else { Backend::Emulator };
        if backend == Backend::Emulator && gpus > 0 {
            let why = format!("{} needs {needed} GPUs and this machine has {gpus}", program.name);
            if self.options.device() == Some(Backend::Gpu) {
                let verdict = Verdict::Skipped(format!("{why}; run it with --device emulator"));
                return Ok(self.conclude(program, Backend::Gpu, &verdict));
            }
            eprintln!("Running on the emulator: {why}.");
        }

        // A program that runs alone keeps this process, so that debuggers and profilers see it.
        let in_place = alone && !self.options.is_set("json");
        if in_place && backend == Backend::Gpu {
            return worker::run(program, &self.options, None, None);
        }
        let mut journal = Journal::create().context("cannot make a file in memory")?;
        let mut command = worker_command(program, backend, &journal)?;
        if in_place {
            return Err(platform::become_command(&mut command))
                .context("cannot restart the lesson");
        }
        if self.options.is_set("json") {
            command.stdout(io::stderr());
        }
        let status = platform::end_with_parent(&mut command).status();
        let status = status.context("cannot start the program's process")?;

        let mut records = journal.new_records()?.into_iter();
        Ok(match records.rfind(|record| record["type"] == "outcome") {
            Some(mut record) => {
                self.print_json(program, backend, record["outcome"].take());
                record["exit_status"].as_u64().map_or(FAILED, |status| status as u8)
            }
            None if platform::ended_on_closed_pipe(status) => FAILED,
            None if platform::was_killed(status) => {
                let reason = "the program was killed, as happens when the host's memory runs out; \
                    try a smaller --size";
                self.conclude(program, backend, &Verdict::Failed(reason.into(), UNABLE))
            }
            None => {
                let reason = format!("the program ended without a verdict ({status})");
                self.conclude(program, backend, &Verdict::Failed(reason, FAILED))
            }
        })
    }

    /// Gives the verdict on a program that could not give its own.
    fn conclude(&self, program: &Program, backend: Backend, verdict: &Verdict) -> u8 {
        if !self.options.is_set("json") {
            verdict.print();
        }
        self.print_json(program, backend, verdict.to_json(&Map::new()));
        verdict.exit_status()
    }

    fn print_json(&self, program: &Program, backend: Backend, mut outcome: Value) {
        if self.options.is_set("json") {
            outcome["package"] = self.package.into();
            outcome["program"] = program.name.into();
            outcome["device"] = backend.name().into();
            println!("{outcome}");
        }
    }

    /// The worker's side: runs the program, and leaves its outcome in the journal.
    fn work(&self, assignment: cli::Assignment, settings: Settings) -> Result<u8> {
        let program = self.programs.iter().find(|program| program.name == assignment.program);
        let program = program.context("the lesson has changed since it was started")?;
        let open = || Journal::open(assignment.journal.clone());
        let emulation = match assignment.backend {
            Backend::Gpu => None,
            Backend::Emulator => {
                ensure!(
                    driver::is_the_emulator(),
                    "the emulator does not load from the cache; \
                     set XDG_CACHE_HOME to a folder from which programs may run"
                );
                Some(Emulation { settings, journal: open()?.into(), report: Default::default() })
            }
        };
        worker::run(program, &self.options, emulation, Some(open()?))
    }
}

fn worker_command(program: &Program, backend: Backend, journal: &Journal) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["--worker", program.name, backend.name()]).arg(journal.path());
    command.args(env::args_os().skip(1));
    if backend == Backend::Emulator {
        emulate(&mut command, &[journal.path()])?;
        // Lessons check their own counters, so these are never off.
        command.env(settings::COUNTERS, "on");
        let devices = program.devices.end().to_string();
        for (variable, default) in [(settings::CHECK, "all"), (settings::DEVICES, &devices)] {
            if env::var_os(variable).is_none_or(|value| value.is_empty()) {
                command.env(variable, default);
            }
        }
    }
    Ok(command)
}
