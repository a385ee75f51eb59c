use crate::prelude::*;

pub fn histogram(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (input, bins) = (t.random::<u32>(n)?, t.upload([0; 10])?);
        t.launch(cover(n, 256), &[&bins, &input, &n])?;
        let count = |digit| input.iter().filter(|&x| x % 10 == digit).count() as u32;
        t.expect("bins", &bins, (0..10).map(count))?;
    }
    Ok(())
}

pub fn local_histogram(t: &mut Trial) -> Result<()> {
    histogram(t)
}

pub fn last_block(t: &mut Trial) -> Result<()> {
    for n in [200, 1, 33] {
        let (input, partials, total) =
            (t.random::<i32>(n)?, t.output::<i32>(n)?, t.output::<i32>(1)?);
        t.launch(shape(n, 1), &[&total, &partials, &t.upload([0u32])?, &input])?;
        t.expect("total", &total, [input.iter().map(|x| x * x).sum()])?;
    }
    Ok(())
}
