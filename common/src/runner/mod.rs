//! A lesson's `main`: reads the command line, chooses the device, and runs each program.
//!
//! A fault spoils a CUDA context for good, and the loader reads its path only at start-up. So the
//! lesson starts itself again as a *worker* for each program.

mod cli;
mod emergency;
mod fault;
mod outcome;
mod program;
mod worker;

use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};
use std::{env, io};

use anyhow::{Context, Result, bail, ensure};
pub use emergency::end_when_output_fails;
use emulator::settings::{self, Settings};
use emulator::trace::{self, Tracing};
pub use outcome::{Cause, Outcome, Verdict, worst_status};
pub use program::Program;
use serde_json::json;

use crate::device::{Backend, Driver, Unusable, driver, emulate};
use crate::lab::Emulation;
use crate::options::{Options, check_out_folder};
use crate::platform::{self, Journal};
use crate::stop::Stop;

/// Runs the programs that the command line asks for, and gives the exit status for `main`.
pub fn run(package: &'static str, programs: &[Program]) -> ExitCode {
    Lesson::main(package, programs, |lesson| {
        if let Some(assignment) = lesson.options.assignment() {
            let program = programs.iter().find(|program| program.name == assignment.program);
            let program = program.context("the lesson has changed since it was started")?;
            return lesson.run_here(program, Some(Journal::open(assignment.journal)?));
        }
        let gpus = lesson.usable_gpus()?;
        let alone = lesson.options.value::<String>("program").is_some();
        lesson.each_chosen(true, |program| lesson.start(program, gpus, alone))
    })
}

/// A lesson's programs and its command line. A lesson that starts its processes in another way, as
/// with `mpirun`, puts its own runner together from the public methods.
pub struct Lesson<'a> {
    package: &'static str,
    pub programs: &'a [Program],
    pub options: Options,
}

impl Lesson<'_> {
    /// Reads the command line and the environment, and leaves all but `--list` to `run`.
    pub fn main(
        package: &'static str,
        programs: &[Program],
        run: impl FnOnce(&Lesson) -> Result<u8>,
    ) -> ExitCode {
        end_when_output_fails();
        let lesson = Lesson { package, programs, options: Options::parse(package, programs) };
        if lesson.options.is_set("list") {
            lesson.list();
            return ExitCode::SUCCESS;
        }
        let status = lesson.check_settings().and_then(|()| {
            match lesson.options.trace().map_err(Stop::Usage)? {
                Some(tracing) => run_traced(package, &tracing),
                None => run(&lesson),
            }
        });
        ExitCode::from(status.unwrap_or_else(|error| {
            eprintln!("error: {error:#}");
            (if error.is::<Stop>() { Cause::Usage } else { Cause::Machine }).exit_status()
        }))
    }

    fn check_settings(&self) -> Result<()> {
        // A program writes its files last, and that would be a late time to learn of this.
        self.options.value::<PathBuf>("out").as_deref().map(check_out_folder).transpose()?;
        Ok(Settings::from_env().map(drop).map_err(Stop::Usage)?)
    }

    /// Runs the program that the user named, or else all of them, and gives the worst status.
    pub fn each_chosen(&self, headings: bool, run: impl Fn(&Program) -> Result<u8>) -> Result<u8> {
        let named: Option<String> = self.options.value("program");
        let mut statuses = Vec::new();
        for program in self.programs {
            match &named {
                Some(name) if name != program.name => continue,
                None if headings && !self.options.is_set("json") => {
                    let gap = if statuses.is_empty() { "" } else { "\n" };
                    println!("{gap}== {}: {}", program.name, program.about);
                }
                _ => {}
            }
            statuses.push(run(program)?);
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
    pub fn usable_gpus(&self) -> Result<usize> {
        let wanted = self.options.device();
        if wanted == Some(Backend::Emulator) {
            return Ok(0);
        }
        Driver::find().and_then(|driver| driver.usable_gpus()).or_else(|why| {
            let Unusable { cause, cure, places } = why;
            if wanted == Some(Backend::Gpu) {
                bail!("there is no usable GPU: {cause}; {cure}, or use --device emulator{places}");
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
                return Ok(self.conclude(program, Backend::Gpu, &verdict.into()));
            }
            eprintln!("Running on the emulator: {why}.");
        }

        // A program that runs alone keeps this process, so that debuggers and profilers see it.
        let in_place = alone && !self.options.is_set("json");
        if in_place && backend == Backend::Gpu {
            return self.run_here(program, None);
        }
        if in_place {
            return Err(self.restart_on_emulator(program));
        }
        let (mut command, mut journal) = worker_command(program, backend)?;
        if self.options.is_set("json") {
            command.stdout(io::stderr());
        }
        let status = platform::end_with_parent(&mut command).status();
        let status = status.context("cannot start the program's process")?;

        Ok(match journal.new_records()?.iter().rev().find_map(Outcome::from_json) {
            Some(outcome) => self.print_json(program, backend, &outcome),
            None if platform::ended_on_closed_pipe(status) => Cause::Program.exit_status(),
            None => self.conclude(program, backend, &verdict_on_dead_worker(status).into()),
        })
    }

    /// Replaces this process with a worker for `program`. It returns only on failure.
    pub fn restart_on_emulator(&self, program: &Program) -> anyhow::Error {
        let restart = |(mut command, _journal): (Command, Journal)| {
            anyhow::Error::new(platform::become_command(&mut command))
                .context("cannot restart the lesson")
        };
        worker_command(program, Backend::Emulator).map_or_else(|error| error, restart)
    }

    /// Whether this process is a worker on the emulator.
    pub fn is_emulated(&self) -> bool {
        self.options.assignment().is_some_and(|ours| ours.backend == Backend::Emulator)
    }

    /// Runs `program` in this process, prints its verdict, and leaves its outcome in the `journal`.
    fn run_here(&self, program: &Program, journal: Option<Journal>) -> Result<u8> {
        emergency::prepare(journal);
        fault::allow_repeat(program);
        emergency::deliver(&self.attempt(program)?)
    }

    /// Runs `program` in this process and judges it, without printing the verdict.
    pub fn attempt(&self, program: &Program) -> Result<Outcome> {
        emergency::prepare(None);
        let assignment = self.options.assignment().filter(|_| self.is_emulated());
        let emulation = assignment.map(|ours| emulation(ours.journal)).transpose()?;
        Ok(worker::attempt(program, &self.options, emulation))
    }

    /// Prints the verdict or its JSON, and gives the exit status.
    pub fn conclude(&self, program: &Program, backend: Backend, outcome: &Outcome) -> u8 {
        if !self.options.is_set("json") {
            println!("{}", outcome.verdict);
        }
        self.print_json(program, backend, outcome)
    }

    /// Prints the outcome if the user asked for JSON, and gives the exit status.
    fn print_json(&self, program: &Program, backend: Backend, outcome: &Outcome) -> u8 {
        if self.options.is_set("json") {
            let mut json = outcome.to_json();
            json["package"] = self.package.into();
            json["program"] = program.name.into();
            json["device"] = backend.name().into();
            println!("{json}");
        }
        outcome.verdict.exit_status()
    }
}

/// Runs the whole lesson again under `tracing`, and writes the page however that ends.
fn run_traced(package: &str, tracing: &Tracing) -> Result<u8> {
    let mut command = Command::new(env::current_exe()?);
    tracing.attach(command.arg("--traced").args(cli::users_arguments()));
    let status = platform::end_with_parent(&mut command).status();
    let status = platform::exit_code(status.context("cannot restart the lesson")?);
    match tracing.finish(package) {
        Ok(news) => eprintln!("{news}"),
        Err(why) if status == 0 => return Err(Stop::Usage(why).into()),
        Err(why) => eprintln!("error: {why}"),
    }
    Ok(status)
}

/// The verdict on a worker that ended with `status`, and left none of its own.
pub fn verdict_on_dead_worker(status: ExitStatus) -> Verdict {
    if platform::was_killed(status) {
        let reason = "the program was killed, as happens when the host's memory runs out; \
            try a smaller --size";
        return Verdict::Failed(reason.into(), Cause::Memory);
    }
    Verdict::Failed(format!("the program ended without a verdict ({status})"), Cause::Program)
}

/// What a program needs to know of the emulator, which writes to the `journal`.
fn emulation(journal: PathBuf) -> Result<Emulation> {
    ensure!(
        driver::is_the_emulator(),
        "the emulator does not load from the cache; \
         set XDG_CACHE_HOME to a folder from which programs may run"
    );
    let mut journal = Journal::open(journal)?;
    // Anything that is there already is about an earlier program.
    journal.new_records()?;
    let settings = Settings::from_env().map_err(Stop::Usage)?;
    Ok(Emulation { settings, journal: journal.into(), report: Default::default() })
}

/// A command that starts this lesson again, with the user's options, as a worker for `program`.
fn restart(program: &str, backend: Backend, journal: &Journal) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["--worker", program, backend.name()]).arg(journal.path());
    command.args(cli::users_arguments());
    Ok(command)
}

/// The same with a new journal, and with the emulator set up for `program` if that is where it runs.
fn worker_command(program: &Program, backend: Backend) -> Result<(Command, Journal)> {
    let journal = Journal::create()?;
    let mut command = restart(program.name, backend, &journal)?;
    if backend == Backend::Emulator {
        emulate(&mut command, &[journal.path()])?;
        // Lessons check their own counters, so these are never off.
        command.env(settings::COUNTERS, "on").env(trace::LABEL, program.name);
        let devices = program.devices.end().to_string();
        for (variable, default) in [(settings::CHECK, "all"), (settings::DEVICES, &devices)] {
            if env::var_os(variable).is_none_or(|value| value.is_empty()) {
                command.env(variable, default);
            }
        }
    }
    Ok((command, journal))
}
