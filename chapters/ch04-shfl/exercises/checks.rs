use crate::prelude::*;

pub fn warp_max(t: &mut Trial) -> Result<()> {
    for (n, shift) in RAGGED.into_iter().flat_map(|n| [(n, 0), (n, -1000)]) {
        let values = t.values::<i32>(n);
        let (input, out) = (t.upload(values.iter().map(|x| x + shift))?, t.output(n.div_ceil(32))?);
        t.launch(cover(n, 128), &[&out, &input, &n])?;
        t.expect("out", &out, input.chunks(32).filter_map(|warp| warp.iter().copied().max()))?;
    }
    Ok(())
}

pub fn rank_in_warp(t: &mut Trial) -> Result<()> {
    // The emulator keeps a branch's lanes together, so running such an answer would not show it up.
    let asks_who_is_here = t.kernel.as_ref().is_some_and(|it| it.ptx().contains("activemask"));
    t.claim("the answer does without __activemask(), which may miss lanes", !asks_who_is_here)?;
    for n in RAGGED {
        let (input, rank) = (t.random::<i32>(n)?, t.output(n)?);
        t.launch(cover(n, 128), &[&rank, &input, &n])?;
        let before = |i: usize| input[i - i % 32..i].iter().filter(|&&x| x > 0).count() as i32;
        t.expect("rank", &rank, (0..n).map(|i| if input[i] > 0 { before(i) } else { -1 }))?;
    }
    Ok(())
}
