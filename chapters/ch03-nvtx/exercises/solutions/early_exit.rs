//! `?` left the function between a push and its pop. Here `within` holds the result back until it
//! has popped. A guard that pops when it is dropped does the same, and is the next exercise.

use anyhow::Result;

pub fn early_exit(
    push: &dyn Fn(&str),
    pop: &dyn Fn(),
    step: &dyn Fn(usize) -> Result<()>,
) -> Result<()> {
    let within = |name, work: &dyn Fn() -> Result<()>| {
        push(name);
        let result = work();
        pop();
        result
    };
    within("run", &|| (0..3).try_for_each(|number| within("step", &|| step(number))))
}
