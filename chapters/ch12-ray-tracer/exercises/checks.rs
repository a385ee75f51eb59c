use crate::prelude::*;

/// Rays at the edges of the task, as an origin, a direction and the t to be found. They run along
/// the axes, so that rounding cannot turn a hit into a miss.
const RAYS: [([f32; 3], [f32; 3], f32); 9] = [
    ([1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], 2.0), // from the surface inwards
    ([0.0, 1.0, 0.0], [0.0, 2.0, 0.0], -1.0), // from the surface outwards
    ([0.0, 0.0, 1.0], [1.0, 0.0, 0.0], -1.0), // from the surface along a tangent
    ([-2.0, 1.0, 0.0], [1.0, 0.0, 0.0], 2.0), // touching it
    ([0.0, 0.0, 0.0], [0.0, 0.0, -4.0], 0.25), // from the centre
    ([0.0, 0.0, -1.00005], [0.0, 0.0, 1.0], 0.00005), // from just outside
    ([0.0, 65.0, 0.0], [0.0, -1.0, 0.0], 64.0), // from far away
    ([0.0, 65.0, 0.0], [0.0, 1.0, 0.0], -1.0), // with the sphere far behind
    ([3.0, 0.0, 0.0], [-1.0 / 4096.0, 0.0, 0.0], 8192.0), // very slowly
];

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
    let origins = t.upload(RAYS.iter().flat_map(|ray| ray.0))?;
    let (directions, hits) = (t.upload(RAYS.iter().flat_map(|ray| ray.1))?, t.output(RAYS.len())?);
    t.launch(shape(1, 128), &[&hits, &origins, &directions, &RAYS.len()])?;
    t.expect_within(1e-3, "t", &hits, RAYS.map(|ray| ray.2))
}

pub fn more_samples(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (sums, states) = (t.random::<f32>(n)?, t.random::<u32>(n)?);
        let mut so_far = 0;
        for (launches, samples) in (1..).zip([4u32, 4, 1, 0, 7, 64]) {
            so_far += samples as usize;
            t.launch(cover(n, 128), &[&sums, &states, &n, &samples])?;
            let sum = |(&seed, first): (&u32, &f32)| {
                let step = |state: &u32| Some(state.wrapping_mul(1664525).wrapping_add(1013904223));
                let drawn = std::iter::successors(step(&seed), step).take(so_far);
                first + drawn.map(|state| (state >> 8) as f32 / 16777216.0).sum::<f32>()
            };
            let expected = states.iter().zip(sums.iter()).map(sum);
            t.expect(format!("sums after launch {launches}"), &sums, expected)?;
            t.in_parallel(FEW_STEPS.max(6 * samples as usize))?;
        }
    }
    Ok(())
}
