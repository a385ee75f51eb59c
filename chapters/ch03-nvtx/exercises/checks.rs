use std::cell::RefCell;

use anyhow::bail;

use crate::prelude::*;

type Push<'a> = &'a dyn Fn(&str);
type Step<'a> = &'a dyn Fn(usize) -> Result<()>;
type Annotated = fn(Push, &dyn Fn(), Step) -> Result<()>;

/// Runs an answer whose step number `failing` fails, and gives its ranges as nested brackets.
fn timeline(answer: Annotated, failing: usize) -> (String, bool) {
    let log = RefCell::new(String::new());
    let note = |text: &str| log.borrow_mut().push_str(text);
    let step = |number| {
        note(&format!("{number}"));
        if number == failing { bail!("the step failed") } else { Ok(()) }
    };
    let result = answer(&|name| note(&format!("{name}(")), &|| note(")"), &step);
    (log.into_inner(), result.is_ok())
}

pub fn early_exit(t: &mut Trial, answer: Annotated) -> Result<()> {
    for (case, failing, expected) in [
        ("when no step fails", 3, "run(step(0)step(1)step(2))"),
        ("when step 1 fails", 1, "run(step(0)step(1))"),
        ("when step 0 fails", 0, "run(step(0))"),
    ] {
        let (ranges, succeeded) = timeline(answer, failing);
        t.expect_eq(format!("the ranges {case}"), ranges.as_str(), expected)?;
        t.expect_eq(format!("success {case}"), succeeded, failing == 3)?;
    }
    Ok(())
}

pub fn range_guard(t: &mut Trial, answer: Annotated) -> Result<()> {
    early_exit(t, answer)
}
