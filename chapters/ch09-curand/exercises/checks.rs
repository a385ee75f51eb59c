use cudarc::curand::CudaRng;

use crate::prelude::*;

pub fn fresh_numbers(
    t: &mut Trial,
    answer: fn(&Lab, u64, usize, usize) -> Result<Vec<f32>>,
) -> Result<()> {
    t.lab.require_library("curand")?;
    for (seed, n, batches) in [(7, 1000, 3), (1234, 33, 5), (0, 33, 1), (u64::MAX / 3, 1000, 2)] {
        let mut sequence = t.output::<f32>(n * batches)?;
        CudaRng::new(seed, t.lab.stream())?.fill_with_uniform(&mut sequence.dev)?;
        let expected = t.lab.stream().clone_dtoh(&sequence.dev)?;
        t.expect_within(0.0, "numbers", &answer(t.lab, seed, n, batches)?, expected)?;
    }
    Ok(())
}

pub fn count_hits(t: &mut Trial) -> Result<()> {
    for (n, grid) in ANY_GRID {
        // On a lattice of 1/256 the arithmetic is exact, so no point is in doubt. The first lies on
        // the circle, and the next two at its centre.
        let mut lattice = t.values::<i32>(2 * n);
        (lattice[0], lattice[n]) = (256, 0);
        if n > 2 {
            (lattice[1], lattice[n + 1], lattice[2], lattice[n + 2]) = (0, 0, 0, 0);
        }
        let points = t.upload(lattice.iter().map(|k| (k % 257) as f32 / 256.0))?;
        let hits = t.random::<u32>(1)?;
        t.launch(shape(grid, 64), &[&hits, &points, &n])?;
        let inside = (0..n).filter(|&i| points[i].powi(2) + points[n + i].powi(2) < 1.0);
        t.expect("hits", &hits, [hits[0] + inside.count() as u32])?;
        t.in_parallel(2 * FEW_STEPS + 12 * n / (grid * 64))?;
    }
    let (hits, points) = (t.random::<u32>(1)?, t.upload([0f32; 2])?);
    t.launch(shape(2, 64), &[&hits, &points, &0usize])?;
    t.expect("hits, when n is 0", &hits, hits.to_vec())
}
