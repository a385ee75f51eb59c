use crate::prelude::*;

/// The emulator serves atomics in the order of their threads, so the results would not show this.
const BY_LUCK: &str = "do without atomics: on a GPU, threads get their turns at one in any order";

pub fn block_scan(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let a = t.random::<i32>(n)?;
        t.launch(cover(n, 128), &[&a, &n])?;
        t.expect("a", &a, (0..n).map(|i| a[i - i % 128..=i].iter().sum()))?;
        t.at_most(Cost::Atomics, 0, BY_LUCK)?;
        t.in_parallel(2 * FEW_STEPS)?;
        // Loading and storing one element at a time takes 256 in a block, whichever lanes do it.
        let fault = "the elements are added one at a time, and not side by side in rounds";
        t.at_most(Cost::WarpSteps, 250 * n.div_ceil(128), fault)?;
    }
    Ok(())
}

pub fn keep_positive(t: &mut Trial) -> Result<()> {
    let irregular = [12, 1000, 31, 33, 256, 257, 12_347].map(|n| t.with_uniform_warps(n));
    for values in irregular.into_iter().chain([vec![1], vec![i32::MIN, i32::MAX]]) {
        let n = values.len();
        let input = t.upload(values)?;
        let positive = |end: usize| input[..end].iter().copied().filter(|&x| x > 0);
        let starts = t.upload((0..n).step_by(32).map(|end| positive(end).count() as u32))?;
        let kept = t.output(positive(n).count())?;
        t.launch(cover(n, 128), &[&kept, &input, &starts, &n])?;
        t.expect("kept", &kept, positive(n))?;
        t.at_most(Cost::Atomics, 0, BY_LUCK)?;
        t.at_most(Cost::Writes, 4 * n.div_ceil(32), "each thread should store its own element")?;
        t.in_parallel(2 * FEW_STEPS)?;
    }
    Ok(())
}
