//! The checks that answers to the exercises must pass, and the harness that they share.
//!
//! A check is a function in a lesson's `exercises/checks.rs`, named after its exercise. It gets a
//! [`Trial`] and, if the exercise is host code, the learner's function. The first error that it
//! returns is what the learner reads.

mod array;
mod budget;
mod compare;
mod queued;
mod reference;
mod rust;
mod trial;

use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use budget::{Spending, WrongMethod};
use common::{Lab, Program};
use kernels::Source;
use serde_json::{Value, json};
pub use trial::Trial;

/// A module for each lesson.
#[allow(missing_docs, reason = "an exercise's starter says what its check asks for")]
pub mod checks {
    include!(concat!(env!("OUT_DIR"), "/checks.rs"));
}

/// What most checks use.
pub mod prelude {
    pub use anyhow::Result;
    pub use common::{Lab, cover, shape};
    pub use tensors::{Shape, TensorMap, bf16, product_with_transpose};

    pub use crate::Trial;
    pub use crate::budget::{Cost, FEW_STEPS};
    pub use crate::queued::keep_busy;
    pub use crate::reference::*;

    /// Lengths on both sides of a warp and a block. The first is short enough to be shown whole,
    /// and the last is far too long for one block.
    pub const RAGGED: [usize; 8] = [6, 1000, 1, 31, 33, 256, 257, 12_347];

    /// Lengths for a kernel that suits any grid, each with a number of blocks.
    pub const ANY_GRID: [(usize, usize); 6] =
        [(6, 3), (1000, 3), (1, 2), (33, 5), (257, 1), (20_011, 50)];

    /// Widths and heights that fit no block, and are not square.
    pub const RAGGED_2D: [(usize, usize); 6] =
        [(3, 4), (70, 45), (1, 1), (33, 7), (5, 66), (163, 101)];

    /// Widths and heights with no inner point or only one, and a pair that the blocks fit exactly.
    pub const EXTREME_2D: [(usize, usize); 6] = [(1, 9), (9, 1), (2, 5), (5, 2), (3, 3), (64, 32)];
}

/// The check of a kernel.
pub type Check = fn(&mut Trial) -> Result<()>;

/// A program that checks one answer. On the emulator it has three devices.
pub fn program(
    name: &'static str,
    about: &'static str,
    body: fn(&mut Lab) -> Result<()>,
) -> Program {
    Program::new(name, about, body)
        .devices(1..=3)
        .flag("no-budgets", "Judge only results and findings, as for an unoptimised build")
        .flag("sealed", "Read two seals from standard input, and give one back for right results")
}

/// A program that checks a kernel's file. Its `body` calls [`kernel_file`].
pub fn kernel_program(body: fn(&mut Lab) -> Result<()>) -> Program {
    let check = program("check", "check a kernel", body).option("exercise", "NAME", "The exercise");
    check.option("answer", "FILE", "The source, with its PTX beside it as FILE.ptx")
}

/// Runs that one of `checks` which the options name, on the file that they name.
pub fn kernel_file(lab: &mut Lab, checks: &[(&str, Check)]) -> Result<()> {
    let option = |name| lab.parsed_option(name)?.with_context(|| format!("--{name} is needed"));
    let (name, path): (String, String) = (option("exercise")?, option("answer")?);
    let found = checks.iter().find(|(exercise, _)| *exercise == name);
    let (_, check) = found.with_context(|| format!("`{name}` has no check"))?;
    let (cuda, ptx) = (fs::read_to_string(&path)?, fs::read_to_string(format!("{path}.ptx"))?);
    kernel(lab, &name, Source::new(path.leak(), cuda.leak(), ptx.leak()), *check)
}

/// Runs `check` on the kernel `name` in `source`.
pub fn kernel(lab: &mut Lab, name: &str, source: Source, check: Check) -> Result<()> {
    host(lab, source.ptx()?, |trial| {
        trial.rust = source.path().ends_with(".rs").then(|| rust::Answer::new(source, name));
        trial.kernel = Some(match &trial.rust {
            Some(answer) => answer.load(trial.lab, None)?,
            None => trial.lab.kernel(source, name)?.into_answer(),
        });
        check(trial)
    })
}

/// Runs the check of an answer with this `code`. What the judge needs besides the verdict goes into
/// metrics: the costs, and the seal that the judge has handed in for this result.
pub fn host(lab: &mut Lab, code: &str, check: impl FnOnce(&mut Trial) -> Result<()>) -> Result<()> {
    let seals = if lab.flag("sealed") { io::read_to_string(io::stdin())? } else { String::new() };
    let (passed, over_budget) = seals.split_once(' ').unzip();

    let mut trial = Trial::new(lab, code);
    let mut checked = check(&mut trial);
    let (costs, excess) = (std::mem::take(&mut trial.costs), trial.excess.take());
    drop(trial);

    // Work that the answer has left queued may yet go wrong.
    if checked.is_ok() && lab.context().synchronize().is_ok() && lab.findings()?.is_empty() {
        lab.metric("seal", if excess.is_some() { over_budget } else { passed });
        let costs =
            costs.iter().map(|(what, it)| (*what, json!({ "spent": it.spent, "limit": it.limit })));
        lab.metric("costs", Value::from_iter(costs));
    }
    match excess {
        Some(excess) if checked.is_ok() => checked = Err(anyhow!(WrongMethod(excess))),
        Some(excess) => println!("Besides the mistake below, it is {excess}"),
        None if checked.is_ok() => {
            for (what, Spending { spent, limit }) in costs {
                println!("{what}: {spent}, within the budget of {limit}");
            }
        }
        None => {}
    }
    // This tells the judge that the unoptimised build has nothing to add.
    if checked.as_ref().is_err_and(|error| error.is::<WrongMethod>()) {
        lab.metric("only_the_method_is_wrong", true);
    }
    if !lab.warnings()?.is_empty() {
        lab.metric("warned", true);
    }
    checked
}
