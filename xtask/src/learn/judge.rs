//! From an answer's text to its verdict: compile it, and run its check in a process of its own.
//!
//! Whatever is the answer's fault is a [`Verdict`]. An error means that the set-up is broken.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use common::internal::end_with_parent;
use emulator::settings;
use rayon::prelude::*;
use serde_json::{Value, json};
use xtask::exercises::Language;
use xtask::lessons::{Profile, json_lines};

use super::stage::{Answer, Stage};
use super::toolchain::Toolchain;

/// Seconds of processor time after which a block counts as endless.
const BLOCK_SECONDS: &str = "1";
/// How many bytes of what an answer prints are shown.
const MOST_OUTPUT: u64 = 1 << 14;

const DOES_NOT_COMPILE: &str = "the answer does not compile";
const KEEP_THE_SIGNATURE: &str = "\nmain.rs is the check, and it cannot call your function. Keep \
    the `pub`, the name and the types that the starter has.";
const ENDLESS: &str = "the answer did not end in time, and was stopped; is there an endless loop?";

pub struct Verdict {
    /// Why it failed, if it did.
    pub reason: Option<String>,
    /// All that the learner should read: the compiler's words, findings, and the reason.
    pub output: String,
}

impl Verdict {
    pub fn failed(reason: String, output: String) -> Self {
        let output = format!("{}\n\n{reason}", output.trim_end()).trim_start_matches('\n').into();
        Self { reason: Some(reason), output }
    }

    pub fn passed(&self) -> bool {
        self.reason.is_none()
    }

    pub fn compiled(&self) -> bool {
        self.reason.as_deref() != Some(DOES_NOT_COMPILE)
    }

    pub fn to_json(&self) -> Value {
        let status = if self.passed() { "passed" } else { "failed" };
        json!({ "status": status, "reason": self.reason, "output": self.output })
    }
}

pub struct Judge {
    pub toolchain: Toolchain,
}

impl Judge {
    pub fn new() -> Result<Self> {
        Ok(Self { toolchain: Toolchain::build(Profile::Dev)? })
    }

    pub fn answer(&self, answer: &Answer) -> Result<Verdict> {
        self.answers(std::slice::from_ref(answer))?.pop().context("there is no verdict")
    }

    /// Those in Rust become one program, so none of them runs unless all compile.
    pub fn answers(&self, answers: &[Answer]) -> Result<Vec<Verdict>> {
        let stage = Stage::new(answers)?;
        let indices = Vec::from_iter(0..answers.len());
        let is_rust = |index: &usize| answers[*index].exercise.language() == Language::Rust;
        let host = stage.path().join("host");
        let programs = indices.iter().copied().filter(is_rust).map(|i| (i, i.to_string()));
        let build = || self.toolchain.rustc(stage.path(), &stage.main(programs), &host);
        let host_build = indices.iter().any(is_rust).then(build).transpose()?;
        if host_build.as_ref().is_some_and(|build| !build.status.success()) {
            self.toolchain.prove_rustc(stage.path())?;
        }

        let judge = |&index: &usize| {
            let verdict = match host_build.as_ref().filter(|_| is_rust(&index)) {
                Some(build) => run(build, Command::new(&host).arg(index.to_string()), &stage)?,
                None => {
                    let (file, name) = (stage.file(index), answers[index].exercise.name());
                    let build = self.compile_kernel(&stage, index)?;
                    let mut grader = Command::new(&self.toolchain.grader);
                    run(&build, grader.args(["--exercise", name, "--answer", &file]), &stage)?
                }
            };
            Ok(Verdict {
                reason: verdict.reason.map(|reason| stage.restore_name(index, &reason)),
                output: stage.restore_name(index, &verdict.output),
            })
        };
        indices.par_iter().map(judge).collect()
    }

    /// Leaves the PTX beside the source.
    pub fn compile_kernel(&self, stage: &Stage, index: usize) -> Result<Output> {
        let file = stage.file(index);
        let build = self.toolchain.nvrtc()?.compile_staged(stage.path(), Path::new(&file))?;
        fs::write(stage.path().join(file + ".ptx"), &build.stdout)?;
        Ok(build)
    }
}

/// Runs the check that `command` starts, if its answer was built.
fn run(build: &Output, command: &mut Command, stage: &Stage) -> Result<Verdict> {
    let log = String::from_utf8_lossy(&build.stderr);
    if !build.status.success() {
        let advice = if log.contains("--> main.rs") { KEEP_THE_SIGNATURE } else { "" };
        return Ok(Verdict::failed(DOES_NOT_COMPILE.into(), format!("{log}{advice}")));
    }
    // The verdict must not depend on the user's settings.
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("WORKBOOK_") {
            command.env_remove(name);
        }
    }
    let mut child = end_with_parent(command)
        .env_remove("RUST_BACKTRACE")
        .args(["--json", "--device", "emulator"])
        .env(settings::TIME_LIMIT, BLOCK_SECONDS)
        .env(settings::SOURCES, stage.path())
        .current_dir(stage.path())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start the check")?;
    let printed = read_beginning(child.stderr.take().context("there is no pipe")?)?;

    let Some(record) = json_lines(&child.wait_with_output()?)?.pop() else {
        bail!("the check did not start: {printed}");
    };
    // The verdict is printed last, and is in the record too.
    Ok(match record["reason"].as_str() {
        Some(reason) if reason.starts_with("cannot open the") => bail!("{reason}"),
        Some(reason) => {
            let printed = printed.rsplit_once(reason).map_or(&*printed, |(before, _)| before);
            let reason = if reason.contains("SIGALRM") { ENDLESS } else { reason };
            Verdict::failed(reason.into(), format!("{log}{printed}"))
        }
        None => {
            let printed = printed.trim_end().trim_end_matches("Program Passed");
            Verdict { reason: None, output: format!("{log}{printed}").trim_end().into() }
        }
    })
}

/// Reads to the end but keeps only the beginning, since an answer may print in an endless loop.
fn read_beginning(mut pipe: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    pipe.by_ref().take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    let rest = io::copy(&mut pipe, &mut io::sink())?;
    let note = if rest > 0 { format!("\n(and {rest} bytes more)\n") } else { String::new() };
    Ok(String::from_utf8_lossy(&bytes).into_owned() + &note)
}
