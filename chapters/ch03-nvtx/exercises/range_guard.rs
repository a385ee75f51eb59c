//! The same ranges as in early_exit, now with a guard. Make `Range` pop when it is dropped.
//!
//! One of the two ranges will then end too soon. Mend that as well.

use anyhow::Result;

struct Range<'a> {
    pop: &'a dyn Fn(),
}

// TODO: implement `Drop` for `Range`.

pub fn range_guard(
    push: &dyn Fn(&str),
    pop: &dyn Fn(),
    step: &dyn Fn(usize) -> Result<()>,
) -> Result<()> {
    let open = |name| {
        push(name);
        Range { pop }
    };
    let _run = open("run");
    for number in 0..3 {
        let _ = open("step");
        step(number)?;
    }
    Ok(())
}
