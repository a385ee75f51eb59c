use crate::prelude::*;

pub fn bandwidth(t: &mut Trial, answer: fn(usize, f64, f64, f64) -> (f64, f64)) -> Result<()> {
    for (n, ms, clock_khz, bus_bits, gb_per_s, peak) in [
        (250_000_000, 1.0, 2_619_000.0, 5120.0, 3000.0, 3352.32),
        (1 << 20, 0.064, 5_001_000.0, 256.0, 196.608, 320.064),
        (3_000_000_001, 12.5, 3_201_000.0, 6144.0, 2880.0, 4916.736),
        (1000, 0.004, 877_000.0, 4096.0, 3.0, 898.048),
    ] {
        let got = <[f64; 2]>::from(answer(n, ms, clock_khz, bus_bits)).to_vec();
        t.expect_within(1e-6, "(GB/s, fraction)", &got, [gb_per_s, gb_per_s / peak])?;
    }
    Ok(())
}

pub fn polynomial(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([3200]) {
        // The formula for a geometric series fails at 1, and some others do beyond it.
        let awkward = [0.5, 1.0, -1.0, 0.0, 2.0, -1.5].into_iter().chain(t.values::<f32>(n));
        let (input, out) = (t.upload(awkward.take(n))?, t.output::<f32>(n)?);
        t.launch(cover(n, 128), &[&out, &input, &n])?;
        t.expect("out", &out, input.iter().map(|x| (0..=8).map(|k| x.powi(k)).sum()))?;
        t.in_parallel(FEW_STEPS)?;
    }
    t.budget(Cost::Instructions, 100 * 70)
}

pub fn column_sums(t: &mut Trial) -> Result<()> {
    for (nx, ny) in RAGGED_2D.into_iter().chain([(2500, 7), (256, 50)]) {
        let (matrix, sums) = (t.random::<i32>(nx * ny)?, t.output::<i32>(nx)?);
        t.launch(cover(nx, 64), &[&sums, &matrix, &nx, &ny])?;
        t.expect("sums", &sums, (0..nx).map(|x| matrix.iter().skip(x).step_by(nx).sum()))?;
        t.in_parallel(FEW_STEPS + 6 * ny)?;
    }
    t.budget(Cost::Sectors, 1800)
}
