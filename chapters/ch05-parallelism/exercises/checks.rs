use crate::prelude::*;

pub fn four_at_once(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([4102]) {
        let (input, out) = (t.random::<f32>(n)?, t.output(n)?);
        t.launch(cover(n.div_ceil(4), 128), &[&out, &input, &n])?;
        t.expect_within(0.0, "out", &out, input.to_vec())?;
        t.in_parallel(FEW_STEPS)?;
    }
    t.budget(Cost::Requests, 90)
}

pub fn odd_and_even(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([2048]) {
        let a = t.random::<f32>(n)?;
        t.launch(cover(n, 128), &[&a, &n])?;
        t.expect("a", &a, (0..n).map(|i| if i % 2 == 0 { a[i].sin() } else { a[i].exp() }))?;
        t.in_parallel(FEW_STEPS)?;
    }
    t.budget(Cost::DivergentBranches, 4)?;
    // A warp that loads 32 neighbours and keeps them has both kinds, whether it branches or not.
    let is_regrouped = t.lab.counters()?.is_none_or(|spent| {
        spent.sectors_per_load() > Some(5.0) || spent.shuffles + spent.shared_requests() > 0
    });
    t.require(
        is_regrouped,
        "each warp still runs both paths for its 32 elements; give the elements out differently",
    )
}

pub fn still_in_flight(t: &mut Trial) -> Result<()> {
    for n in [640, 128, 6400] {
        let (input, out) = (t.random::<f32>(n)?, t.output(n)?);
        t.launch(cover(n, 128), &[&out, &input])?;
        t.expect("out", &out, input.chunks(128).flat_map(|part| part.iter().rev().copied()))?;
        let fault = "the elements should come by asynchronous copies; keep the `// nvrtc:` line";
        t.at_least(Cost::AsyncBytes, 4 * n, fault)?;
        let fault = "the elements should come by asynchronous copies, and by no other way";
        t.at_most(Cost::LoadedSectors, 3 * n / 16, fault)?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}
