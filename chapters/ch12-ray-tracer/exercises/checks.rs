use crate::prelude::*;

pub fn hit_sphere(t: &mut Trial) -> Result<()> {
    for n in [6, 300, 1, 33, 2001] {
        let (origins, directions) = (t.random::<f32>(3 * n)?, t.random::<f32>(3 * n)?);
        let hits = t.output(n)?;
        t.launch(cover(n, 128), &[&hits, &origins, &directions, &n])?;
        let dot = |a: &[f32], b: &[f32]| (0..3).map(|k| a[k] * b[k]).sum::<f32>();
        let first_hit = |(o, d)| {
            let closest = -dot(o, d) / dot(d, d);
            let reach = (closest * closest + (1.0 - dot(o, o)) / dot(d, d)).sqrt();
            [closest - reach, closest + reach].into_iter().find(|&t| t > 0.0).unwrap_or(-1.0)
        };
        t.expect_within(
            1e-3,
            "t",
            &hits,
            origins.chunks(3).zip(directions.chunks(3)).map(first_hit),
        )?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}

pub fn more_samples(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (sums, states) = (t.random::<f32>(n)?, t.random::<u32>(n)?);
        let mut so_far = 0;
        for (launches, samples) in (1..).zip([4u32, 4, 1, 7]) {
            so_far += samples as usize;
            t.launch(cover(n, 128), &[&sums, &states, &n, &samples])?;
            let sum = |(&seed, first): (&u32, &f32)| {
                let step = |state: &u32| Some(state.wrapping_mul(1664525).wrapping_add(1013904223));
                let drawn = std::iter::successors(step(&seed), step).take(so_far);
                first + drawn.map(|state| (state >> 8) as f32 / 16777216.0).sum::<f32>()
            };
            let expected = states.iter().zip(sums.iter()).map(sum);
            t.expect(format!("sums after launch {launches}"), &sums, expected)?;
            t.in_parallel(FEW_STEPS)?;
        }
    }
    Ok(())
}
