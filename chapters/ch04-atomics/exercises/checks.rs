use crate::prelude::*;

/// Numbers of elements, each with how many different values they may have.
fn inputs() -> impl Iterator<Item = (usize, u32)> {
    RAGGED.map(|n| (n, 1000)).into_iter().chain([(600, 1)])
}

/// Checks one launch on `n` elements.
fn count_digits(t: &mut Trial, n: usize, kinds: u32) -> Result<()> {
    // The factor spreads them over the whole range of the type.
    let values = t.values::<u32>(n);
    let (input, bins) =
        (t.upload(values.iter().map(|x| x % kinds * 4_294_961))?, t.upload([0; 10])?);
    t.launch(cover(n, 256), &[&bins, &input, &n])?;
    let count = |digit| input.iter().filter(|&x| x % 10 == digit).count() as u32;
    t.expect("bins", &bins, (0..10).map(count))?;
    // That is enough to reduce each bin across a warp.
    t.in_parallel(160)?;
    t.at_least(Cost::GlobalAtomics, n / 256, "the blocks do not each add their counts to the bins")
}

pub fn histogram(t: &mut Trial) -> Result<()> {
    inputs().try_for_each(|(n, kinds)| count_digits(t, n, kinds))
}

pub fn local_histogram(t: &mut Trial) -> Result<()> {
    let fault = "each block should count in shared memory, and add only its subtotals to the bins";
    for (n, kinds) in inputs() {
        count_digits(t, n, kinds)?;
        t.at_least(Cost::SharedRequests, n.div_ceil(256), fault)?;
        t.at_most(Cost::GlobalAtomics, 30 * n.div_ceil(256), fault)?;
    }
    Ok(())
}

pub fn last_block(t: &mut Trial) -> Result<()> {
    for n in [6, 200, 1, 33] {
        let values = t.with_zeros(n);
        let (input, partials, total) =
            (t.upload(values)?, t.output::<i32>(n)?, t.output::<i32>(1)?);
        let sum = [input.iter().map(|x| x * x).sum()];
        t.launch(shape(n, 1), &[&total, &partials, &t.upload([0u32])?, &input])?;
        t.expect("total", &total, sum)?;
        t.expect("partials", &partials, input.iter().map(|x| x * x))?;
        t.in_parallel(FEW_STEPS + 3 * n)?;
        t.at_least(Cost::Fences, n - 1, "nothing keeps each block's result ahead of its ticket")?;
        let is_clean = t.lab.warnings()?.is_empty();
        t.require(is_clean, "the warning above is about the very race that is to be removed")?;

        // With the partial results in place of the input, they are all that there is to add up.
        let total = t.output::<i32>(1)?;
        t.launch(shape(n, 1), &[&total, &input, &t.upload([0u32])?, &input])?;
        let is_from_partials = t.lab.stream().clone_dtoh(&total.dev)? == sum;
        t.require(is_from_partials, "the total is not made from the blocks' partial results")?;
    }
    Ok(())
}
