//! From an answer's text to its verdict: compile it, and run its check.
//!
//! Whatever is the answer's fault is a [`Verdict`]. An error means that the set-up is broken.

use std::process::Output;
use std::{io, slice};

use anyhow::{Result, ensure};
use compiler::{Compiled, Runner};
use rayon::prelude::*;

use crate::advice::{FOR_RUST_KERNELS, FOR_THE_REST, worded_for_rust};
use crate::check::Check;
use crate::exercise::{Exercise, Language};
use crate::stage::{Answer, Stage};
use crate::unset::never_set;
use crate::verdict::{Kind, Verdict};
use crate::{Build, Toolchain, Trust};

/// The program on the stage that has all host code. Each answer is named by its index.
const HOST: &str = if cfg!(windows) { "host.exe" } else { "host" };

/// Gives verdicts on answers.
pub struct Judge {
    pub(crate) toolchain: Box<dyn Toolchain>,
    pub(crate) trust: Trust,
}

impl Judge {
    /// A judge that compiles with `toolchain`.
    pub fn new(toolchain: impl Toolchain + 'static) -> Self {
        Self { toolchain: Box::new(toolchain), trust: Trust::Full }
    }

    /// The same judge, for answers that get only this much `trust`.
    pub fn trusting(self, trust: Trust) -> Result<Self> {
        if trust == Trust::Confined {
            // If the emulator cannot work like that on this machine, no student is to blame.
            let stage = self.toolchain.empty_stage()?;
            let trial = Check {
                executable: self.toolchain.grader(false).into(),
                program: "trial".into(),
                options: Vec::new(),
                stage: (*stage).as_ref(),
                build: Build::Optimised,
                trust,
            };
            let verdict = trial.run("")?;
            ensure!(
                verdict.passed(),
                "the emulator does not work when it is confined:\n{}",
                verdict.output
            );
        }
        Ok(Self { trust, ..self })
    }

    /// The verdict on what came of reading an answer's file. One that cannot be read fails.
    pub fn answer(&self, read: io::Result<Answer>) -> Result<Verdict> {
        Ok(match read {
            Ok(answer) => self.answers(slice::from_ref(&answer))?.remove(0),
            Err(why) => Verdict::failure(Kind::Other, &why.to_string(), ""),
        })
    }

    /// All host code becomes one program, so none of it runs unless all of it compiles.
    pub(crate) fn answers(&self, answers: &[Answer]) -> Result<Vec<Verdict>> {
        answers.iter().try_for_each(|answer| self.trust.admit(answer))?;
        let stage = Stage::new(&*self.toolchain, answers)?;
        let host_build = self.build_host(&stage, answers)?;
        let judge = |(index, Answer { exercise, .. }): (usize, &Answer)| {
            let verdict = match (exercise.language(), &host_build) {
                (_, Some(compiled)) if exercise.is_host_code() => {
                    run_if_built(compiled, self.check(&stage, index, exercise, Build::Optimised))?
                }
                (Language::Rust, _) => self.rust_kernel(&stage, index, exercise)?,
                (Language::Cuda, _) => self.kernel(&stage, index, exercise)?,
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
    fn kernel(&self, stage: &Stage, index: usize, exercise: &Exercise) -> Result<Verdict> {
        let judge = |build| {
            let compiled = self.compile_kernel(stage, index, build)?;
            run_if_built(&compiled, self.check(stage, index, exercise, build))
        };
        let verdict = judge(Build::Optimised)?;
        if verdict.is_final() {
            return Ok(verdict);
        }
        let verdict = verdict.with_unoptimised(judge(Build::Unoptimised)?);
        let Some(name) = never_set(stage.text(index), &stage.file(index), &verdict.output) else {
            return Ok(verdict);
        };
        let reason =
            format!("`{name}` is used but never set: give it a value where it is declared");
        Ok(Verdict {
            build: verdict.build,
            ..Verdict::failure(Kind::Finding, &reason, &verdict.output)
        })
    }

    /// Rust sets every variable and checks every index, so one build shows all that two would.
    fn rust_kernel(&self, stage: &Stage, index: usize, exercise: &Exercise) -> Result<Verdict> {
        let Compiled { ptx, messages } = self.compile_rust_kernel(stage, index)?;
        if ptx.is_none() {
            return Ok(Verdict::compile_error(&messages, FOR_RUST_KERNELS));
        }
        let verdict = self.check(stage, index, exercise, Build::Optimised).run(&messages)?;
        let reason = verdict.reason.as_deref().map(worded_for_rust);
        Ok(Verdict { reason, output: worded_for_rust(&verdict.output), ..verdict })
    }

    /// The check of one answer on `stage`, once that has been compiled.
    pub(crate) fn check<'a>(
        &self,
        stage: &'a Stage,
        index: usize,
        exercise: &Exercise,
        build: Build,
    ) -> Check<'a> {
        let (executable, program, mut options) = if exercise.is_host_code() {
            (stage.path().join(HOST), index.to_string(), Vec::new())
        } else {
            let options = ["--exercise", exercise.name(), "--answer", &stage.file(index)];
            (
                self.toolchain.grader(exercise.is_private()).into(),
                "check".into(),
                options.map(String::from).into(),
            )
        };
        options.extend((build == Build::Unoptimised).then(|| "--no-budgets".into()));
        Check { executable, program, options, stage: stage.path(), build, trust: self.trust }
    }

    /// Compiles one kernel in CUDA C++ on `stage`, and leaves the PTX beside its source.
    pub(crate) fn compile_kernel(
        &self,
        stage: &Stage,
        index: usize,
        build: Build,
    ) -> Result<Output> {
        let file = stage.file(index);
        let output = self.toolchain.cuda(stage.path(), file.as_ref(), build, self.trust)?;
        stage.write(file + ".ptx", &output.stdout)?;
        Ok(output)
    }

    /// The same for a kernel in Rust.
    pub(crate) fn compile_rust_kernel(&self, stage: &Stage, index: usize) -> Result<Compiled> {
        let compiler = self.toolchain.rust_compiler()?;
        let run: Runner = &|rustc, folder, reads| self.trust.compile(rustc, folder, reads);
        let compiled = compiler.compile_draft(&stage.file(index), stage.text(index), run)?;
        stage.write(stage.file(index) + ".ptx", compiled.ptx.as_deref().unwrap_or_default())?;
        Ok(compiled)
    }

    /// Compiles the answers that are host code, if there are any.
    pub(crate) fn build_host(&self, stage: &Stage, answers: &[Answer]) -> Result<Option<Output>> {
        let is_host_code = |index: &usize| answers[*index].exercise.is_host_code();
        let indices: Vec<_> = (0..answers.len()).filter(is_host_code).collect();
        if indices.is_empty() {
            return Ok(None);
        }
        let main = stage.main(indices.into_iter().map(|index| (index, index.to_string())));
        let executable = stage.path().join(HOST);
        let rustc = |main| self.toolchain.rustc(stage.path(), main, &executable, self.trust);
        let build = rustc(&main)?;
        if !build.status.success() {
            // That is the answer's fault only if rustc can build a program without it.
            let empty = rustc("fn main() {}")?;
            let log = String::from_utf8_lossy(&empty.stderr);
            let how = if self.trust == Trust::Confined { " when it is confined" } else { "" };
            ensure!(empty.status.success(), "rustc does not work{how}:\n{log}");
        }
        Ok(Some(build))
    }
}

fn run_if_built(compiled: &Output, check: Check) -> Result<Verdict> {
    let log = String::from_utf8_lossy(&compiled.stderr);
    if compiled.status.success() {
        check.run(&log)
    } else {
        Ok(Verdict::compile_error(&log, FOR_THE_REST))
    }
}
