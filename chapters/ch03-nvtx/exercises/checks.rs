use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

use anyhow::bail;

use crate::prelude::*;

type Push<'a> = &'a dyn Fn(&str);
type Step<'a> = &'a dyn Fn(usize) -> Result<()>;
type Annotated = fn(Push, &dyn Fn(), Step) -> Result<()>;

/// Runs an answer whose step number `failing` fails, and gives its ranges as nested brackets.
fn timeline(answer: Annotated, failing: usize) -> (String, Option<String>) {
    let log = RefCell::new(String::new());
    let note = |text: &str| log.borrow_mut().push_str(text);
    let step = |number| {
        note(&format!("{number}"));
        if number == failing { bail!("step {number} failed") } else { Ok(()) }
    };
    let result = answer(&|name| note(&format!("{name}(")), &|| note(")"), &step);
    (log.into_inner(), result.err().map(|error| error.root_cause().to_string()))
}

pub fn early_exit(t: &mut Trial, answer: Annotated) -> Result<()> {
    for (case, failing, expected) in [
        ("when no step fails", 3, "run(step(0)step(1)step(2))"),
        ("when step 1 fails", 1, "run(step(0)step(1))"),
        ("when step 0 fails", 0, "run(step(0))"),
        ("when step 2 fails", 2, "run(step(0)step(1)step(2))"),
    ] {
        let (ranges, error) = timeline(answer, failing);
        t.expect_eq(format!("the ranges {case}"), ranges.as_str(), expected)?;
        let of_the_step = (failing < 3).then(|| format!("step {failing} failed"));
        t.expect_eq(format!("the error {case}"), error, of_the_step)?;
    }
    Ok(())
}

pub fn range_guard(t: &mut Trial, answer: Annotated) -> Result<()> {
    early_exit(t, answer)?;
    // Only a guard sees to this way out.
    let log = RefCell::new(String::new());
    let (push, pop) =
        (|name: &str| *log.borrow_mut() += &format!("{name}("), || log.borrow_mut().push(')'));
    let step = |_| panic::resume_unwind(Box::new(()));
    let _ = panic::catch_unwind(AssertUnwindSafe(|| answer(&push, &pop, &step)));
    let case = "the ranges when step 0 panics, which a guard closes as it is dropped";
    t.expect_eq(case, log.take().as_str(), "run(step())")
}
