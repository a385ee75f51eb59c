use crate::prelude::*;

pub fn block_scan(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let a = t.random::<i32>(n)?;
        t.launch(cover(n, 128), &[&a, &n])?;
        t.expect("a", &a, (0..n).map(|i| a[i - i % 128..=i].iter().sum()))?;
    }
    Ok(())
}

pub fn keep_positive(t: &mut Trial) -> Result<()> {
    for n in [1000, 31, 33, 257] {
        let input = t.random::<i32>(n)?;
        let positive = |end: usize| input[..end].iter().copied().filter(|&x| x > 0);
        let starts = t.upload((0..n).step_by(32).map(|end| positive(end).count() as u32))?;
        let kept = t.output(positive(n).count())?;
        t.launch(cover(n, 128), &[&kept, &input, &starts, &n])?;
        t.expect("kept", &kept, positive(n))?;
    }
    Ok(())
}
