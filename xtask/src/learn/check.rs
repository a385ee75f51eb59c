//! Runs the check of a compiled answer in a process of its own, and reads its verdict.

use std::io::{self, BufReader, Read, Seek};
use std::net::Shutdown;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result, bail};
use common::platform::{end_with_parent, output_socket};
use common::runner::Cause;
use emulator::settings;
use serde_json::Value;

use super::verdict::{Kind, Verdict};
use crate::nvrtc::Build;

/// How many bytes are shown of what an answer prints, and of the error that it returns.
const MOST_OUTPUT: u64 = 1 << 14;

const RAN_OUT: &str = "the answer ran out of time: it was still working when it was stopped; is \
    there a loop that does not end, or far more work than the task needs?";
const WAITED: &str = "the answer did not end: it had waited for ten seconds when it was stopped; \
    does it sleep, or wait for a lock, a thread or a message that never comes?";
const FROM_HOST: &str = "the results are right, but they do not come from the device: they are the \
    same when all that it stores is dropped";
const HOARDS: &str = "an answer may use 4 GiB, so is a length wrong, or does a loop allocate?";

/// Seconds of processor time in which some block must finish. The solutions need less than one.
fn time_limit(build: Build) -> &'static str {
    match build {
        Build::Optimised => "10",
        Build::Unoptimised => "100",
    }
}

/// Runs `command` on `stage`. The verdict's output begins with the compiler's `warnings`.
pub fn run(mut command: Command, stage: &Path, build: Build, warnings: &str) -> Result<Verdict> {
    // The verdict must not depend on the user's settings.
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("WORKBOOK_") {
            command.env_remove(name);
        }
    }
    command
        .env_remove("RUST_BACKTRACE")
        .args(["--json", "--device", "emulator"])
        .env(settings::TIME_LIMIT, time_limit(build))
        .env(settings::SOURCES, stage)
        .current_dir(stage)
        .stdin(Stdio::null());
    let (record, printed) = attempt(&mut command, stage)?;
    // That cure would not work here.
    let printed =
        printed.replace(&format!(", or set {} to more seconds", settings::TIME_LIMIT), "");
    // The runner prints its verdict last. That is cut off, since the record has it too.
    let output = format!("{warnings}{printed}");
    let cause = record["cause"].as_str().and_then(Cause::named);
    Ok(match record["reason"].as_str() {
        None => {
            let output = output.trim_end().trim_end_matches("Program Passed");
            match record["metrics"]["results_from_device"] == true
                && passes_without_stores(command, stage)?
            {
                true => Verdict::failure(Kind::Final, FROM_HOST, output),
                false => Verdict::pass(output),
            }
        }
        Some(reason) if cause == Some(Cause::Device) => bail!("{reason}"),
        Some(reason) => {
            let output = output.rsplit_once(reason).map_or(&*output, |(before, _)| before);
            let (kind, reason) = for_learners(reason, cause, &record);
            Verdict::failure(kind, &beginning(reason.as_bytes())?, output)
        }
    })
}

/// Whether the check still passes when all that kernels and libraries store is dropped.
fn passes_without_stores(mut command: Command, stage: &Path) -> Result<bool> {
    let (record, _) = attempt(command.env(settings::INJECT, "drop-stores"), stage)?;
    Ok(record["reason"].is_null())
}

/// The check's record, and what it printed.
fn attempt(command: &mut Command, stage: &Path) -> Result<(Value, String)> {
    let mut record = tempfile::tempfile_in(stage)?;
    let printed =
        standard_error_of(command.stdout(record.try_clone()?)).context("cannot run the check")?;
    record.rewind()?;
    let Ok(record) = serde_json::from_reader(BufReader::new(record)) else {
        bail!("the check did not start: {printed}");
    };
    Ok((record, printed))
}

/// Runs `command` to its end. A process that the answer has started may outlive it, and would keep
/// a pipe open for ever. A socket can be shut.
fn standard_error_of(command: &mut Command) -> io::Result<String> {
    let (ours, theirs) = output_socket()?;
    let mut child = end_with_parent(command).stderr(theirs).spawn()?;
    thread::scope(|scope| {
        scope.spawn(|| (child.wait(), ours.shutdown(Shutdown::Read)));
        beginning(&ours)
    })
}

/// The kind of the failure, and the runner's `reason` without what would only distract.
fn for_learners(reason: &str, cause: Option<Cause>, record: &Value) -> (Kind, String) {
    let findings = record["findings"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let findings = Vec::from_iter(findings);
    match cause {
        // A fault or an error after a finding is only its consequence.
        _ if !findings.is_empty() => (Kind::Finding, findings.join("\n")),
        Some(Cause::Working) => (Kind::Final, RAN_OUT.into()),
        Some(Cause::Waiting) => (Kind::Other, WAITED.into()),
        Some(Cause::Memory) => {
            // The runner's advice is a smaller --size, which an exercise does not have.
            let without_advice = reason.rsplit_once("; ").map_or(reason, |(before, _)| before);
            (Kind::Other, format!("{without_advice}; {HOARDS}"))
        }
        _ if record["metrics"]["only_the_method_is_wrong"] == true => (Kind::Final, reason.into()),
        _ => (Kind::Other, reason.into()),
    }
}

/// Reads to the end but keeps only the beginning, since an answer may print in an endless loop.
fn beginning(mut text: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    text.by_ref().take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    let rest = io::copy(&mut text, &mut io::sink())?;
    let note = if rest > 0 { format!("\n(and {rest} bytes more)\n") } else { String::new() };
    Ok(String::from_utf8_lossy(&bytes).into_owned() + &note)
}
