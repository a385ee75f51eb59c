use crate::prelude::*;

pub fn rotate_left(t: &mut Trial) -> Result<()> {
    for (n, block) in
        RAGGED.into_iter().flat_map(|n| [(n, 256), (n, 96)]).chain([(120, 50), (3, 1)])
    {
        let a = t.random::<i32>(n)?;
        t.launch(cover(n, block), &[&a, &n])?;
        t.expect("a", &a, a.chunks(block).flat_map(|part| [&part[1..], &part[..1]].concat()))?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}

pub fn window_sums(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([120, 127, 2048]) {
        let (input, out) = (t.random::<i32>(n + 15)?, t.output::<i32>(n)?);
        t.launch(cover(n, 128), &[&out, &input, &n])?;
        t.expect("out", &out, input.windows(16).map(|window| window.iter().sum()))?;
        t.in_parallel(2 * FEW_STEPS)?;
    }
    t.budget(Cost::Sectors, 850)
}
