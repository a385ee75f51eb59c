//! A value is dropped on every way out of its scope, in the reverse order of creation, which is
//! just what a stack of ranges needs. But `let _ =` binds nothing, so its value is dropped at once.
//! A name such as `_step` keeps it to the end of the block.

use anyhow::Result;

struct Range<'a> {
    pop: &'a dyn Fn(),
}

impl Drop for Range<'_> {
    fn drop(&mut self) {
        (self.pop)();
    }
}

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
        let _step = open("step");
        step(number)?;
    }
    Ok(())
}
