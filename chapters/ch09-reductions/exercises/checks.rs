use crate::prelude::*;

/// How many blocks the launch has that is held to the budgets.
const BLOCKS: usize = 8;

/// Checks a kernel that sums each 256 elements, and leaves a launch of [`BLOCKS`] as the latest.
fn block_sums(t: &mut Trial, steps: usize) -> Result<()> {
    for n in RAGGED.into_iter().chain([256 * BLOCKS]) {
        let (input, sums) = (t.random::<i32>(n)?, t.output::<i32>(n.div_ceil(256))?);
        t.launch(cover(n, 256), &[&sums, &input, &n])?;
        t.expect("sums", &sums, input.chunks(256).map(|part| part.iter().sum()))?;
        t.in_parallel(steps)?;
    }
    t.at_most(Cost::Atomics, 40 * BLOCKS, "atomics have taken the place of the tree")
}

pub fn warp_finish(t: &mut Trial) -> Result<()> {
    block_sums(t, 2 * FEW_STEPS)?;
    let asks_who_is_here = t.code.contains("activemask");
    t.require(!asks_who_is_here, "__activemask() names all lanes only while they run in lockstep")
}

pub fn tree_sum(t: &mut Trial) -> Result<()> {
    block_sums(t, 64)?;
    t.budget(Cost::DivergentBranches, 16 * BLOCKS)?;
    t.budget(Cost::BankConflicts, 0)?;
    // Adding one element at a time takes 256 in each block, whichever threads do it.
    let fault = "the elements are added one at a time, and not as a tree";
    t.at_most(Cost::Exchanges, 250 * BLOCKS, fault)?;
    t.at_most(Cost::Sectors, 128 * BLOCKS, fault)
}
