use crate::prelude::*;

pub fn wrap_around(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (f, slope) = (t.random::<f32>(n)?, t.output(n)?);
        t.launch(cover(n, 256), &[&slope, &f, &n, &0.25f32])?;
        t.expect("slope", &slope, (0..n).map(|i| 2.0 * (f[(i + 1) % n] - f[(i + n - 1) % n])))?;
    }
    Ok(())
}

pub fn sliding_window(t: &mut Trial) -> Result<()> {
    for (nx, ny) in RAGGED_2D.into_iter().chain([(128, 60)]) {
        let (f, slope) = (t.random::<f32>(nx * (ny + 4))?, t.output(nx * ny)?);
        t.launch(cover(nx, 64), &[&slope, &f, &nx, &ny])?;
        let stencil = |i| (f[i] - f[i + 4 * nx] + 8.0 * (f[i + 3 * nx] - f[i + nx])) / 12.0;
        t.expect("slope", &slope, (0..nx * ny).map(stencil))?;
    }
    t.budget(Cost::Sectors, 2300)
}
