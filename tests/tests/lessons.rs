//! The tests that every program of every lesson gets.
//!
//! `WORKBOOK_LESSONS=ch01-errors,ch04-shfl` builds and tests only those lessons. Tests whose names
//! end in `_sweep` take long, and run only with `--ignored`.

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Completion, Failed, Trial};
#[cfg(target_os = "linux")]
use tests::mock::Machine;
use tests::{Ended, run};
use xtask::lessons::{self, Lesson, Listed, Profile};

type Outcome = Result<Completion, Failed>;
type Test = fn(&Subject) -> Outcome;

const TESTS: [(&str, Test); 9] = [
    ("", passes),
    ("::fails_without_stores", fails_without_stores),
    ("::survives_a_failed_allocation", |subject| fails_each_allocation(subject, 1)),
    ("::takes_or_refuses_odd_sizes", |subject| takes_or_refuses_sizes(subject, &[1, 33])),
    ("::declares_its_memory", declares_its_memory),
    ("::refuses_a_small_gpu", refuses_a_small_gpu),
    ("::allocation_sweep", |subject| fails_each_allocation(subject, usize::MAX)),
    ("::size_sweep", |subject| takes_or_refuses_sizes(subject, &[2, 3, 31, 32, 65, 257])),
    ("::option_sweep", takes_or_refuses_options),
];

/// Narrowed to 32 bits, or squared, this size would be small.
const HUGE: usize = (1 << 63) + 1;

/// A program may want a least size or a multiple of something, but takes one within this distance.
const LONGEST_GAP: usize = 128;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments = Arguments::from_args();
    let wanted = std::env::var("WORKBOOK_LESSONS").unwrap_or_default();
    let wanted: Vec<String> = wanted.split_terminator(',').map(|name| name.trim().into()).collect();
    let sweeps = arguments.ignored || arguments.include_ignored;

    let mut trials = Vec::new();
    for lesson in lessons::build(&wanted, Profile::Tested)? {
        let (name, programs) = (lesson.name.clone(), lesson.programs()?);
        let listed = Vec::from_iter(programs.iter().map(|program| program.name.clone()));
        trials.push(Trial::test(format!("{name}::main_names_its_programs"), move || {
            assert_eq!(lessons::declared_programs(&name)?, listed, "the list of programs is wrong");
            Ok(())
        }));
        for program in programs {
            for (suffix, test) in TESTS {
                let applies = match suffix {
                    "::fails_without_stores" => program.checks_device_output,
                    "::option_sweep" => sweeps && !program.options.is_empty(),
                    // Listed as ignored, the sweeps would bury the programs that were skipped.
                    _ => sweeps || !suffix.ends_with("_sweep"),
                };
                let name = format!("{}::{}{suffix}", lesson.name, program.name);
                let subject = Subject { lesson: lesson.clone(), program: program.clone() };
                let trial = Trial::ignorable_test(name, move || test(&subject));
                trials.extend(applies.then(|| trial.with_ignored_flag(suffix.ends_with("_sweep"))));
            }
        }
    }
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

struct Subject {
    lesson: Lesson,
    program: Listed,
}

impl Subject {
    fn emulated(&self) -> Command {
        let mut command = self.lesson.command();
        command.args([&self.program.name, "--device", "emulator"]);
        command
    }

    /// Runs `test` with the largest `--size`, if the program has a size.
    fn if_sized(&self, test: impl Fn(&str) -> Outcome) -> Outcome {
        let mut command = self.emulated();
        let ended = run(command.arg(format!("--size={HUGE}")).env("WORKBOOK_INJECT", "alloc:1"));
        match ended.stdout.lines().find_map(|line| line.split_once("the limit here is ")) {
            Some((_, limit)) => test(limit),
            None => expect("a limit, or no use for a size", &ended, ended.status != Some(2)),
        }
    }
}

/// Runs on a GPU if there is one, as a learner's `cargo run` would.
fn passes(subject: &Subject) -> Outcome {
    let ended = run(subject.lesson.command().arg(&subject.program.name));
    let Some(reason) = skip_reason(&ended) else {
        return expect("a pass with no warning", &ended, has_passed_cleanly(&ended));
    };
    // A GPU may lack a library or a feature, but the emulator lacks none.
    let emulated = run(&mut subject.emulated());
    expect("a pass with no warning", &emulated, has_passed_cleanly(&emulated))?;
    Ok(Completion::ignored_with(reason))
}

/// The emulator's own checks are off here, so that the program's have to notice.
fn fails_without_stores(subject: &Subject) -> Outcome {
    let mut command = subject.emulated();
    let ended = run(command.env("WORKBOOK_INJECT", "drop-stores").env("WORKBOOK_CHECK", "none"));
    expect("a failed check", &ended, has_failed(&ended, 1))
}

/// Fails the first allocation, then the second, and so on, until the program makes no more.
fn fails_each_allocation(subject: &Subject, most: usize) -> Outcome {
    for number in 1..=most {
        let mut command = subject.emulated();
        command.env("WORKBOOK_INJECT", format!("alloc:{number}")).env("WORKBOOK_CHECK", "memory");
        let ended = run(&mut command);
        let is_clean = has_failed(&ended, 3) && ended.stdout.contains("an allocation failed");
        if !is_clean {
            let made_no_more = has_passed(&ended) && !ended.stderr.contains("fails on purpose");
            return expect(&format!("allocation {number} to fail cleanly"), &ended, made_no_more);
        }
    }
    Ok(Completion::Completed)
}

/// A huge size is refused before the device allocates anything. Each of `sizes` passes, or else
/// is refused, and then the nearest size that the program takes passes.
fn takes_or_refuses_sizes(subject: &Subject, sizes: &[usize]) -> Outcome {
    let sized = |size: usize, injection| {
        run(subject.emulated().arg(format!("--size={size}")).env("WORKBOOK_INJECT", injection))
    };
    let huge = sized(HUGE, "");
    if !has_failed(&huge, 2) {
        let has_no_size = has_passed(&huge) && huge.stderr.contains("--size has no effect");
        return expect("a huge size to be refused", &huge, has_no_size);
    }
    let starved = sized(HUGE, "alloc:1");
    expect("the refusal to come first", &starved, has_failed(&starved, 2))?;
    subject.if_sized(|limit| {
        let limit: usize = limit.parse()?;
        for &size in sizes.iter().filter(|&&size| size <= limit) {
            let mut nearby: Vec<usize> = (1..size + LONGEST_GAP).collect();
            nearby.sort_by_key(|near| near.abs_diff(size));
            let mut tries = nearby.into_iter().map(|near| (near, sized(near, "")));
            let taken = tries.find(|(_, ended)| !has_failed(ended, 2));
            let (size, ended) = taken.ok_or(format!("every size near {size} is refused"))?;
            expect(&format!("--size {size} to pass"), &ended, has_passed_cleanly(&ended))?;
        }
        Ok(Completion::Completed)
    })
}

/// What `Lab::needs` says is what the program allocates, or else the audit fails it.
fn declares_its_memory(subject: &Subject) -> Outcome {
    subject.if_sized(|_| {
        let audit = |size: Option<usize>| {
            let mut command = subject.emulated();
            command.args(["--audit-memory", "--precision", "f64"]).env("WORKBOOK_CHECK", "memory");
            run(command.args(size.map(|size| format!("--size={size}"))))
        };
        let mut ended = audit(None);
        // Cases of a fixed size need no declaring. They fade as the size grows, and an error does not.
        for _ in 0..2 {
            let Some((_, rest)) = ended.stdout.split_once("that a size of ") else { break };
            let size: usize = rest.split(' ').next().unwrap_or_default().parse()?;
            ended = audit(Some(2 * size));
        }
        expect("a true declaration", &ended, has_passed(&ended))
    })
}

/// A GPU that is full turns down the largest size before any allocation is tried.
#[cfg(target_os = "linux")]
fn refuses_a_small_gpu(subject: &Subject) -> Outcome {
    subject.if_sized(|limit| {
        if has_passed(&run(subject.emulated().env("WORKBOOK_INJECT", "alloc:1"))) {
            // The program keeps to the host.
            return Ok(Completion::Completed);
        }
        let machine = Machine::with_gpu().with_libraries();
        let mut command = machine.host(subject.lesson.command());
        command.args([&subject.program.name, "--device", "gpu", "--size", limit]);
        command.envs([("MOCK_DEVICES", "2"), ("WORKBOOK_DEVICES", "2"), ("MOCK_FREE_BYTES", "0")]);
        let ended = run(command.env("WORKBOOK_INJECT", "alloc:1"));
        let says_why = ended.stdout.contains("of the device's memory, and 0.0 MiB is free");
        expect("a refusal", &ended, has_failed(&ended, 3) && says_why)
    })
}

#[cfg(not(target_os = "linux"))]
fn refuses_a_small_gpu(_: &Subject) -> Outcome {
    Ok(Completion::ignored_with("the mock GPU needs Linux"))
}

/// Each of the program's own options refuses what is no number, and survives any number.
fn takes_or_refuses_options(subject: &Subject) -> Outcome {
    for option in &subject.program.options {
        for value in
            ["NaN", "inf", "", "0", "1", "-1", "4294967297", "18446744073709551615", "1e308"]
        {
            let argument = format!("--{option}={value}");
            let ended = run(subject.emulated().arg(&argument));
            let may_pass = value.parse().is_ok_and(f64::is_finite);
            let is_fine = has_failed(&ended, 2) || may_pass && has_passed(&ended);
            expect(&format!("{argument} to be refused"), &ended, is_fine)?;
        }
    }
    Ok(Completion::Completed)
}

fn last_line(ended: &Ended) -> &str {
    ended.stdout.lines().last().unwrap_or_default()
}

fn has_passed(ended: &Ended) -> bool {
    ended.status == Some(0) && last_line(ended) == "Program Passed"
}

/// Only a program that shows a mistake on purpose, and so has a finding, may draw a warning.
fn has_passed_cleanly(ended: &Ended) -> bool {
    has_passed(ended) && (!ended.stderr.contains("warning[") || ended.stderr.contains("error["))
}

fn skip_reason(ended: &Ended) -> Option<&str> {
    last_line(ended).strip_prefix("Program Skipped: ").filter(|_| ended.status == Some(0))
}

fn has_failed(ended: &Ended, status: i32) -> bool {
    ended.status == Some(status) && last_line(ended) == "**** Program Failed ****"
}

/// A skip fails the test, unless it is for the lack of MPI, nvcc or another operating system. Those
/// show as ignored, and `.ci/run` runs them with what they need.
fn expect(what: &str, ended: &Ended, happened: bool) -> Outcome {
    let lacks = ["--features mpi", "cannot run nvcc", "nvcc only on Linux", "on Windows, only"];
    match skip_reason(ended) {
        Some(reason) if lacks.iter().any(|lack| reason.contains(lack)) => {
            Ok(Completion::ignored_with(reason))
        }
        None if happened => Ok(Completion::Completed),
        _ => Err(format!("expected {what}, but got {ended}").into()),
    }
}
