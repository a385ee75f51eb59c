use crate::prelude::*;

/// Checks a kernel that sums each 256 elements, and leaves a launch of 8 blocks as the latest.
pub fn warp_finish(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([2048]) {
        let (input, sums) = (t.random::<i32>(n)?, t.output::<i32>(n.div_ceil(256))?);
        t.launch(cover(n, 256), &[&sums, &input, &n])?;
        t.expect("sums", &sums, input.chunks(256).map(|part| part.iter().sum()))?;
    }
    Ok(())
}

pub fn tree_sum(t: &mut Trial) -> Result<()> {
    warp_finish(t)?;
    t.budget(Cost::DivergentBranches, 8 * 16)?;
    t.budget(Cost::BankConflicts, 0)
}
