use crate::prelude::*;

pub fn tile_sums(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (matrix, sums) = (t.random::<i32>(8 * n)?, t.output::<i32>(n)?);
        t.launch(cover(8 * n, 128), &[&sums, &matrix, &n])?;
        t.expect("sums", &sums, matrix.chunks(8).map(|row| row.iter().sum()))?;
    }
    Ok(())
}

pub fn reverse_all(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let a = t.random::<i32>(n)?;
        t.launch_cooperative(cover(n, 128), &[&a, &n])?;
        t.expect("a", &a, a.iter().rev().copied())?;
    }
    Ok(())
}
