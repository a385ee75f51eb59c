//! Verdicts and grades, and how the verdicts on a kernel's two builds become one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Build;
use crate::advice::{Advice, with_advice};

const DOES_NOT_COMPILE: &str = "the answer does not compile";

const HIDDEN: &str = "The optimised build passes, but the unoptimised build does not. The \
    optimiser can hide a\nmistake, such as a variable that is never set or an index beyond a local \
    array.";
const EXPLAINED: &str = "The unoptimised build shows a mistake that may be the cause.";
const ONLY_OPTIMISED: &str =
    "Only the optimised build was judged, since the compiler cannot make the unoptimised one.";

/// Why an answer passed or failed, as far as the other build, the grade or `verify` depends on it.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The compiler refused it.
    DoesNotCompile,
    /// The emulator found a mistake.
    Finding,
    /// It ran out of time, or got the right results in the wrong way. No other build is tried.
    Final,
    /// Its results are right in every case, and it exceeds a budget.
    OverBudget,
    /// The set-up is broken, so nothing is known of the answer.
    Ungraded,
    /// The compiler could not make the unoptimised build.
    OnlyOptimised,
    /// It passed, and the emulator gave a warning.
    Warned,
    /// Any other failure or pass.
    Other,
}

/// What a gradebook says of an exercise. Of two answers to it, the greater counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// The answer is missing, or still the starter.
    Unattempted,
    /// It is wrong, takes a short cut, or does not compile.
    Failed,
    /// It is right in every case, and exceeds a budget.
    OverBudget,
    /// This machine could not judge it.
    Ungraded,
    /// It passes.
    Passed,
}

impl Grade {
    /// What teachers read.
    pub fn label(self) -> &'static str {
        match self {
            Self::Unattempted => "unattempted",
            Self::Failed => "failed",
            Self::OverBudget => "over budget",
            Self::Ungraded => "ungraded",
            Self::Passed => "passed",
        }
    }
}

/// An amount of something that has a budget.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Spending {
    /// What the emulator counted.
    pub spent: u64,
    /// The budget.
    pub limit: u64,
}

/// What came of an answer.
pub struct Verdict {
    pub(crate) kind: Kind,
    /// The build that shows best why it failed.
    pub(crate) build: Build,
    /// Why it failed, if it did.
    pub reason: Option<String>,
    /// All that the learner should read: the compiler's words, findings, and the reason.
    pub output: String,
    /// If its results are right, what it spent of each of its budgets.
    pub costs: BTreeMap<String, Spending>,
}

impl Verdict {
    pub(crate) fn pass(kind: Kind, output: &str) -> Self {
        let (output, costs) = (output.trim_end().into(), BTreeMap::new());
        Self { kind, build: Build::Optimised, reason: None, output, costs }
    }

    pub(crate) fn failure(kind: Kind, reason: &str, output: &str) -> Self {
        let output = format!("{}\n\n{reason}", output.trim_end());
        Self {
            reason: Some(reason.into()),
            output: output.trim_start_matches('\n').into(),
            ..Self::pass(kind, "")
        }
    }

    pub(crate) fn compile_error(log: &str, advice: Advice) -> Self {
        Self::failure(Kind::DoesNotCompile, DOES_NOT_COMPILE, &with_advice(log, advice))
    }

    /// Adds the verdict on the unoptimised build to this one, which is on the optimised build.
    pub(crate) fn with_unoptimised(self, other: Self) -> Self {
        let join = |parts: &[&str]| parts.join("\n\n").trim_start_matches('\n').to_owned();
        match &other.reason {
            // The source is the same, so the fault is the compiler's.
            Some(_) if !other.compiled() => {
                let output = join(&[&self.output, ONLY_OPTIMISED]);
                let kind =
                    if self.kind == Kind::OverBudget { self.kind } else { Kind::OnlyOptimised };
                Self { kind, output, ..self }
            }
            Some(reason) if self.is_right() => {
                let preface = if self.passed() { HIDDEN } else { &self.output };
                let details = other.output.strip_suffix(reason).unwrap_or_default();
                let reason = format!("in the unoptimised build, {reason}");
                let failure = Self::failure(other.kind, &reason, &join(&[preface, details]));
                Self { build: Build::Unoptimised, ..failure }
            }
            Some(_) if other.kind == Kind::Finding => {
                let output = join(&[&self.output, EXPLAINED, &other.output]);
                Self { build: Build::Unoptimised, output, ..self }
            }
            _ => self,
        }
    }

    /// Whether it is a failure to which another build could add nothing.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self.kind, Kind::DoesNotCompile | Kind::Finding | Kind::Final)
    }

    /// Whether the answer is right.
    pub fn passed(&self) -> bool {
        self.reason.is_none()
    }

    /// Whether it passes, or would but for a budget.
    pub(crate) fn is_right(&self) -> bool {
        self.passed() || self.kind == Kind::OverBudget
    }

    /// What a gradebook says of it.
    pub fn grade(&self) -> Grade {
        match self.kind {
            _ if self.passed() => Grade::Passed,
            Kind::OverBudget => Grade::OverBudget,
            Kind::Ungraded => Grade::Ungraded,
            _ => Grade::Failed,
        }
    }

    pub(crate) fn compiled(&self) -> bool {
        self.kind != Kind::DoesNotCompile
    }

    /// The fields that `--json` shows.
    pub fn to_json(&self) -> Value {
        let status = if self.passed() { "passed" } else { "failed" };
        json!({ "status": status, "reason": self.reason, "output": self.output })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_in_the_unoptimised_build_explains_wrong_results() {
        let both = Verdict::failure(Kind::Other, "wrong", "").with_unoptimised(Verdict::failure(
            Kind::Finding,
            "race",
            "line",
        ));
        assert_eq!(both.reason.as_deref(), Some("wrong"));
        assert_eq!(both.output, format!("wrong\n\n{EXPLAINED}\n\nline\n\nrace"));
    }

    #[test]
    fn a_crash_of_the_compiler_is_told_and_not_held_against_the_answer() {
        let both = Verdict::pass(Kind::Other, "")
            .with_unoptimised(Verdict::compile_error("internal error", &[]));
        assert!(both.passed() && both.output == ONLY_OPTIMISED);
    }
}
