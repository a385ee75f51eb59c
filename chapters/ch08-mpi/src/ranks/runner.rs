//! Runs each program as several processes at once, with one verdict for them all.
//!
//! A process can join an MPI job only once. So here each rank runs all the programs in turn.

use std::env;
use std::io::{self, ErrorKind};
use std::process::{ExitCode, Stdio};

use anyhow::{Context, Result};
use common::device::Backend;
use common::platform::{Redirection, become_command};
use common::runner::{Cause, Lesson, Verdict};
use common::{Program, refuse};

use super::job::Job;

const DEFAULT_RANKS: usize = 4;
const MOST_RANKS: usize = 64;
/// What a rank that skipped sends in place of the cause of a failure.
const SKIPPED: &str = "skipped";

/// Like `common::run`, for programs that every rank runs and that fail if any rank does.
///
/// Only rank 0 prints. Unless `mpirun` started it, the lesson starts as many ranks as `--ranks` says.
pub fn run(package: &'static str, programs: &[Program]) -> ExitCode {
    Lesson::main(package, programs, |lesson| match Job::rank() {
        Some(rank) => run_as_rank(lesson, rank),
        None => start_ranks(lesson),
    })
}

fn start_ranks(lesson: &Lesson) -> Result<u8> {
    let asked = lesson.options.value::<String>("ranks");
    let count = match asked.map_or(Ok(DEFAULT_RANKS), |text| text.parse()) {
        Ok(count @ 1..=MOST_RANKS) => count,
        _ => return refuse(format_args!("--ranks must be from 1 to {MOST_RANKS}")),
    };
    let backend = if lesson.usable_gpus()? > 0 { Backend::Gpu } else { Backend::Emulator };

    let mut mpirun = Job::mpirun(count);
    mpirun.arg(env::current_exe()?).args(env::args_os().skip(1));
    mpirun.env(Backend::VARIABLE, backend.name()).stdin(Stdio::null());
    let error = become_command(&mut mpirun);
    if error.kind() != ErrorKind::NotFound {
        return Err(error).context("cannot start mpirun");
    }
    let missing = Verdict::Skipped("mpirun was not found; install it, or add it to PATH".into());
    let missing = missing.into();
    lesson.each_chosen(true, |program| Ok(lesson.conclude(program, backend, &missing)))
}

fn run_as_rank(lesson: &Lesson, rank: usize) -> Result<u8> {
    if !lesson.is_emulated() {
        let silence = (rank > 0).then(|| Redirection::to_nowhere(io::stderr())).transpose()?;
        let gpus = lesson.usable_gpus();
        drop(silence);
        if gpus? == 0 {
            return Err(lesson.restart_on_emulator(&lesson.programs[0]));
        }
    }
    let job = Job::join()?;
    lesson.each_chosen(rank == 0, |program| run_together(lesson, &job, rank, program))
}

fn run_together(lesson: &Lesson, job: &Job, rank: usize, program: &Program) -> Result<u8> {
    let backend = if lesson.is_emulated() { Backend::Emulator } else { Backend::Gpu };
    let redirection = match rank {
        0 if lesson.options.is_set("json") => Some(Redirection::new(io::stdout(), io::stderr())?),
        0 => None,
        _ => Some(Redirection::to_nowhere(io::stdout())?),
    };
    let mut outcome = lesson.attempt(program)?;
    drop(redirection);

    // A rank that broke off may have left the others waiting for a message.
    if !job.barrier(outcome.broke_off) {
        job.abort(lesson.conclude(program, backend, &blame(rank, outcome.verdict).into()));
    }
    outcome.verdict = agree(job, &outcome.verdict);
    Ok(match rank {
        0 => lesson.conclude(program, backend, &outcome),
        _ => outcome.verdict.exit_status(),
    })
}

/// The verdict of the first rank that failed, or else of the first that skipped.
fn agree(job: &Job, mine: &Verdict) -> Verdict {
    let (cause, reason) = match mine {
        Verdict::Passed => (String::new(), ""),
        Verdict::Skipped(reason) => (SKIPPED.into(), reason.as_str()),
        Verdict::Failed(reason, cause) => (cause.name(), reason.as_str()),
    };
    let (causes, reasons) = (job.all_gather(&cause), job.all_gather(reason));
    for (rank, cause) in causes.iter().enumerate() {
        if let Some(cause) = Cause::named(cause) {
            return blame(rank, Verdict::Failed(reasons[rank].clone(), cause));
        }
    }
    let skipped = causes.iter().position(|cause| cause == SKIPPED);
    skipped.map_or(Verdict::Passed, |rank| Verdict::Skipped(reasons[rank].clone()))
}

/// Names the rank in a failure that is not the user's.
fn blame(rank: usize, verdict: Verdict) -> Verdict {
    match verdict {
        Verdict::Failed(reason, cause) if cause != Cause::Usage => {
            Verdict::Failed(format!("rank {rank}: {reason}"), cause)
        }
        other => other,
    }
}
