use crate::prelude::*;

pub fn stream_function(t: &mut Trial) -> Result<()> {
    for n in [4, 70, 1, 2, 3, 33, 131] {
        let (width, floats) = (n / 2 + 1, 2 * n * (n / 2 + 1));
        let (vorticity, psi) = (t.random::<f32>(floats)?, t.output(floats)?);
        t.launch(cover((width, n), (32, 8)), &[&psi, &vorticity, &n])?;
        let squared = |i: usize| ((i % width) as f32).powi(2) + wavenumber(i / width, n).powi(2);
        let solved = |f| if f < 2 { 0.0 } else { vorticity[f] / squared(f / 2) };
        t.expect("psi, as pairs of floats", &psi, (0..floats).map(solved))?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}

pub fn fuse_loops(t: &mut Trial) -> Result<()> {
    for (n, grid) in ANY_GRID.into_iter().chain([(2048, 3)]) {
        let dt = 0.3 + t.values::<f32>(1)[0] / 5.0;
        let (w, scratch) = (t.random::<f32>(n)?, t.output::<f32>(n)?);
        let [u, v, wx, wy] = [t.random::<f32>(n)?, t.random(n)?, t.random(n)?, t.random(n)?];
        t.launch(shape(grid, 64), &[&w, &scratch, &u, &v, &wx, &wy, &n, &dt])?;
        t.expect("w", &w, (0..n).map(|i| w[i] - dt * (u[i] * wx[i] + v[i] * wy[i])))?;
        t.in_parallel(FEW_STEPS + 16 * n / (grid * 64))?;
    }
    t.budget(Cost::Sectors, 1650)
}
