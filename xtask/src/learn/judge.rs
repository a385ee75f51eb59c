//! From an answer's text to its verdict: compile it, and run its check.
//!
//! Whatever is the answer's fault is a [`Verdict`]. An error means that the set-up is broken.

use std::fs;
use std::process::{Command, Output};
use std::{io, slice};

use anyhow::Result;
use rayon::prelude::*;
use xtask::exercises::Language;
use xtask::lessons::Profile;

use super::check;
use super::stage::{Answer, Stage};
use super::toolchain::Toolchain;
use super::unset::never_set;
use super::verdict::{Kind, Verdict};
use crate::nvrtc::Build;

/// The program on the stage that has all answers in Rust. Each is named by its index.
const HOST: &str = "host";

pub struct Judge {
    toolchain: Toolchain,
}

impl Judge {
    pub fn new() -> Result<Self> {
        Ok(Self { toolchain: Toolchain::build(Profile::Dev)? })
    }

    /// The verdict on what came of reading an answer's file. One that cannot be read fails.
    pub fn answer(&self, read: io::Result<Answer>) -> Result<Verdict> {
        Ok(match read {
            Ok(answer) => self.answers(slice::from_ref(&answer))?.remove(0),
            Err(why) => Verdict::failure(Kind::Other, &why.to_string(), ""),
        })
    }

    /// Those in Rust become one program, so none of them runs unless all compile.
    pub fn answers(&self, answers: &[Answer]) -> Result<Vec<Verdict>> {
        let stage = Stage::new(answers)?;
        let host_build = self.build_host(&stage, answers)?;
        let judge = |(index, Answer { exercise, .. }): (usize, &Answer)| {
            let verdict = match (exercise.language(), &host_build) {
                (Language::Rust, Some(compiled)) => {
                    let mut host = Command::new(stage.path().join(HOST));
                    host.arg(index.to_string());
                    run_if_built(compiled, host, &stage, Build::Optimised)?
                }
                _ => self.kernel(&stage, index, exercise.name())?,
            };
            Ok(Verdict {
                reason: verdict.reason.map(|reason| stage.restore_name(index, &reason)),
                output: stage.restore_name(index, &verdict.output),
                ..verdict
            })
        };
        answers.par_iter().enumerate().map(judge).collect()
    }

    /// The optimiser may assume that a kernel stays inside its arrays and sets its variables, and
    /// so can erase the very mistake. Hence a kernel is judged in both builds.
    fn kernel(&self, stage: &Stage, index: usize, exercise: &str) -> Result<Verdict> {
        let judge = |build| {
            let compiled = self.toolchain.compile_kernel(stage, index, build)?;
            let mut grader = Command::new(&self.toolchain.grader);
            grader.args(["--exercise", exercise, "--answer", &stage.file(index)]);
            grader.args((build == Build::Unoptimised).then_some("--no-budgets"));
            run_if_built(&compiled, grader, stage, build)
        };
        let verdict = judge(Build::Optimised)?;
        if verdict.is_final() {
            return Ok(verdict);
        }
        let verdict = verdict.with_unoptimised(judge(Build::Unoptimised)?);
        let source = fs::read_to_string(stage.path().join(stage.file(index)))?;
        let Some(name) = never_set(&source, &stage.file(index), &verdict.output) else {
            return Ok(verdict);
        };
        let reason =
            format!("`{name}` is used but never set: give it a value where it is declared");
        Ok(Verdict::failure(Kind::Finding, &reason, &verdict.output))
    }

    /// Compiles the answers in Rust, if there are any.
    fn build_host(&self, stage: &Stage, answers: &[Answer]) -> Result<Option<Output>> {
        let is_rust = |index: &usize| answers[*index].exercise.language() == Language::Rust;
        let indices: Vec<_> = (0..answers.len()).filter(is_rust).collect();
        if indices.is_empty() {
            return Ok(None);
        }
        let main = stage.main(indices.into_iter().map(|index| (index, index.to_string())));
        let build = self.toolchain.rustc(stage, &main, &stage.path().join(HOST))?;
        if !build.status.success() {
            self.toolchain.prove_rustc(stage)?;
        }
        Ok(Some(build))
    }
}

fn run_if_built(compiled: &Output, check: Command, stage: &Stage, build: Build) -> Result<Verdict> {
    let log = String::from_utf8_lossy(&compiled.stderr);
    if compiled.status.success() {
        check::run(check, stage.path(), build, &log)
    } else {
        Ok(Verdict::compile_error(&log))
    }
}
