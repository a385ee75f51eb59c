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
    }
    Ok(())
}

pub fn keep_positive(t: &mut Trial) -> Result<()> {
    for n in [12, 1000, 31, 33, 257, 12_347] {
        let values = t.with_zeros(n);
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
