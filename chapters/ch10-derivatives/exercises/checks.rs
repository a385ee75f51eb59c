use crate::prelude::*;

pub fn wrap_around(t: &mut Trial) -> Result<()> {
    for (n, h) in RAGGED.into_iter().chain([2, 3]).zip([0.25f32, 0.1, 2.0].into_iter().cycle()) {
        let (f, slope) = (t.random::<f32>(n)?, t.output(n)?);
        t.launch(cover(n, 256), &[&slope, &f, &n, &h])?;
        t.expect(
            "slope",
            &slope,
            (0..n).map(|i| (f[(i + 1) % n] - f[(i + n - 1) % n]) / (2.0 * h)),
        )?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}

pub fn sliding_window(t: &mut Trial) -> Result<()> {
    for (nx, ny) in RAGGED_2D.into_iter().chain([(9, 2), (9, 3), (2500, 7), (128, 60)]) {
        let (f, slope) = (t.random::<f32>(nx * (ny + 4))?, t.output(nx * ny)?);
        t.launch(cover(nx, 64), &[&slope, &f, &nx, &ny])?;
        let stencil = |i| (f[i] - f[i + 4 * nx] + 8.0 * (f[i + 3 * nx] - f[i + nx])) / 12.0;
        t.expect("slope", &slope, (0..nx * ny).map(stencil))?;
        t.in_parallel(FEW_STEPS + 8 * ny)?;
    }
    t.budget(Cost::Sectors, 2300)?;
    t.at_most(Cost::SharedRequests, 0, "the task is to do without shared memory")?;
    // That leaves room for the window itself, and for the arguments of a `printf`.
    t.at_most(
        Cost::LocalBytes,
        128,
        "the loads have only moved to local memory, which is as far away",
    )
}
