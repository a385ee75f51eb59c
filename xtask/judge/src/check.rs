//! Runs the check of a compiled answer in a process of its own, and reads its verdict.
//!
//! Host code runs in that same process, and can write whatever the check can. So the check is first
//! handed two secret *seals*, and has to give back one for a pass, or the other for an answer that
//! is right but over budget.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use common::platform::{LOADER_PATH, end_with_parent};
use common::runner::{self, Cause, Outcome};
use emulator::{install, settings, trace};
use tempfile::NamedTempFile;

use crate::verdict::{Kind, Verdict};
use crate::watchdog::{self, Ended, Runaway, beginning};
use crate::{Build, Trust, root};

/// The whole check may take this many times the processor time that one block may.
const WHOLE_CHECK: u64 = 3;

const RAN_OUT: &str = "the answer ran out of time: it was still working when it was stopped; is \
    there a loop that does not end, or far more work than the task needs?";
const WAITED: &str = "the answer did not end: it had waited for ten seconds when it was stopped; \
    does it sleep, or wait for a lock, a thread or a message that never comes?";
const FROM_HOST: &str = "the results are right, but they do not come from the device: they are the \
    same when all that it stores is dropped";
const FORGED: &str = "the verdict did not come from the check, which never reached its end";
const MEMORY_LIMIT: &str =
    "an answer may use 4 GiB, so is a length wrong, or does a loop allocate?";

/// The check of one answer, ready to run.
pub struct Check<'a> {
    pub executable: PathBuf,
    /// Which of the executable's programs it is, and with what options.
    pub program: String,
    pub options: Vec<String>,
    pub stage: &'a Path,
    pub build: Build,
    pub trust: Trust,
}

/// What came of running a check once.
pub struct Attempt {
    outcome: Outcome,
    ended: Ended,
    /// What the seal that came back says, if one did.
    sealed: Option<Sealed>,
}

#[derive(Clone, Copy, PartialEq)]
enum Sealed {
    Passed,
    OverBudget,
}

impl Check<'_> {
    /// The verdict. Its output begins with the compiler's `warnings`.
    pub fn run(&self, warnings: &str) -> Result<Verdict> {
        let attempt = self.attempt(|_| ())?;
        let output = format!("{warnings}{}", attempt.printed());
        let mut verdict = attempt.verdict(&output)?;
        if verdict.is_right() {
            if attempt.says("results_from_device") && self.is_right_without_stores()? {
                let output = if verdict.passed() { &output } else { &verdict.output };
                return Ok(Verdict::failure(Kind::Final, FROM_HOST, output));
            }
            let costs = attempt.outcome.metrics.get("costs").cloned().unwrap_or_default();
            verdict.costs = serde_json::from_value(costs).unwrap_or_default();
        }
        Ok(verdict)
    }

    /// Whether the results are still right when all that kernels and libraries store is dropped.
    fn is_right_without_stores(&self) -> Result<bool> {
        let attempt = self.attempt(|command| _ = command.env(settings::INJECT, "drop-stores"))?;
        Ok(attempt.verdict("")?.is_right())
    }

    /// Runs it once, with what `adjust` adds to its command.
    pub fn attempt(&self, adjust: impl FnOnce(&mut Command)) -> Result<Attempt> {
        let journal = NamedTempFile::new_in(self.stage)?;
        let (emulator, kernels) = (install::unpack()?, root().join("kernels"));
        let mut command = self.command(journal.path(), &emulator)?;
        let limits = watchdog::limit(end_with_parent(&mut command), WHOLE_CHECK * self.seconds());
        adjust(&mut command);
        self.trust.prepare(&mut command, &[self.stage, &emulator, &kernels], journal.path())?;

        // What has been read from a pipe is gone, so the answer cannot read the seals again.
        let seals = [Sealed::Passed, Sealed::OverBudget]
            .map(|meaning| (format!("{:016x}", RandomState::new().hash_one(())), meaning));
        let (unread, mut pipe) = io::pipe()?;
        write!(pipe, "{} {}", seals[0].0, seals[1].0)?;
        drop(pipe);
        let ended = watchdog::run(command.stdin(unread.try_clone()?), None, limits);
        let ended = ended.context("cannot run the check")?;
        let has_started = io::read_to_string(unread)?.is_empty();
        let has_given_up = ended.status.code().is_some_and(|code| code != 0);
        ensure!(has_started || !has_given_up, "the check did not start: {}", ended.printed);

        let outcome = last_outcome(&fs::read(journal.path())?)
            .unwrap_or_else(|| runner::verdict_on_dead_worker(ended.status).into());
        let returned = outcome.metrics.get("seal").and_then(|seal| seal.as_str());
        let sealed = seals.iter().find(|(seal, _)| returned == Some(seal)).map(|(_, it)| *it);
        Ok(Attempt { outcome, ended, sealed })
    }

    /// Seconds of processor time in which some block must finish. The solutions need less than one.
    fn seconds(&self) -> u64 {
        match self.build {
            Build::Optimised => 10,
            Build::Unoptimised => 100,
        }
    }

    /// The command of a lesson's worker on the emulator. It needs to start no other process.
    fn command(&self, journal: &Path, emulator: &Path) -> Result<Command> {
        let mut command = Command::new(&self.executable);
        command.args(["--worker", &self.program, "emulator"]).arg(journal);
        command.args([&self.program, "--sealed"]).args(&self.options);
        // The verdict must not depend on the user's settings.
        let names = env::vars_os().map(|(name, _)| name);
        for name in names.filter(|name| name.to_string_lossy().starts_with("WORKBOOK_")) {
            command.env_remove(name);
        }
        command
            .env_remove("RUST_BACKTRACE")
            .env_remove(settings::VISIBLE_DEVICES)
            .envs([(settings::CHECK, "all"), (settings::COUNTERS, "on"), (settings::DEVICES, "3")])
            .env(settings::TIME_LIMIT, self.seconds().to_string())
            .env(settings::REPORT, journal)
            .env(settings::SOURCES, env::join_paths([self.stage, root()])?)
            .env(trace::LABEL, &self.program)
            .env(LOADER_PATH, emulator)
            .current_dir(self.stage);
        Ok(command)
    }
}

/// An answer can write to the journal too, so a line that makes no sense is passed over.
fn last_outcome(journal: &[u8]) -> Option<Outcome> {
    let mut lines = journal.rsplit(|&byte| byte == b'\n');
    lines.find_map(|line| Outcome::from_json(&serde_json::from_slice(line).ok()?))
}

impl Attempt {
    /// Whether the grader has set this metric, which is how it tells more than a verdict.
    fn says(&self, metric: &str) -> bool {
        self.outcome.metrics.get(metric).is_some_and(|value| value == true)
    }

    /// What the check printed, without the verdict that comes last, since the outcome has that too.
    fn printed(&self) -> String {
        let (printed, verdict) = (&self.ended.printed, self.outcome.verdict.to_string());
        let printed = printed.rsplit_once(&verdict).map_or(&**printed, |(rest, _)| rest);
        // That cure would not work here.
        printed.replace(&format!(", or set {} to more seconds", settings::TIME_LIMIT), "")
    }

    fn verdict(&self, output: &str) -> Result<Verdict> {
        use runner::Verdict::{Failed, Passed, Skipped};
        let (kind, reason) = match (self.ended.runaway, &self.outcome.verdict) {
            (Some(Runaway::Working), _) => (Kind::Final, RAN_OUT.into()),
            (Some(Runaway::Waiting), _) => (Kind::Other, WAITED.into()),
            (_, Passed) if self.sealed == Some(Sealed::Passed) => {
                let kind = if self.says("warned") { Kind::Warned } else { Kind::Other };
                return Ok(Verdict::pass(kind, output));
            }
            (_, Passed) => (Kind::Final, FORGED.into()),
            // A fault or an error after a finding is only its consequence.
            _ if !self.outcome.findings.is_empty() => {
                (Kind::Finding, self.outcome.findings.join("\n"))
            }
            (_, Failed(reason, Cause::Memory)) => {
                // The runner's advice is a smaller --size, which an exercise does not have.
                let advised = reason.rsplit_once("; ");
                (
                    Kind::Other,
                    format!("{}; {MEMORY_LIMIT}", advised.map_or(&**reason, |(it, _)| it)),
                )
            }
            (_, Failed(reason, _) | Skipped(reason)) => (self.kind_of_failure(), reason.clone()),
        };
        Ok(Verdict::failure(kind, &beginning(reason.as_bytes())?, output))
    }

    fn kind_of_failure(&self) -> Kind {
        match self.sealed {
            Some(Sealed::OverBudget) => Kind::OverBudget,
            _ if self.says("only_the_method_is_wrong") => Kind::Final,
            _ => Kind::Other,
        }
    }
}
