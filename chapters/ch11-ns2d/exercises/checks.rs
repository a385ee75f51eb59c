use crate::prelude::*;

pub fn stream_function(t: &mut Trial) -> Result<()> {
    for n in [70, 2, 33] {
        let (width, floats) = (n / 2 + 1, 2 * n * (n / 2 + 1));
        let (vorticity, psi) = (t.random::<f32>(floats)?, t.output(floats)?);
        t.launch(cover((width, n), (32, 8)), &[&psi, &vorticity, &n])?;
        let squared = |i: usize| ((i % width) as f32).powi(2) + wavenumber(i / width, n).powi(2);
        let solved = |f| if f < 2 { 0.0 } else { vorticity[f] / squared(f / 2) };
        t.expect("psi, as pairs of floats", &psi, (0..floats).map(solved))?;
    }
    Ok(())
}

pub fn fuse_loops(t: &mut Trial) -> Result<()> {
    for n in RAGGED.into_iter().chain([2048]) {
        let (w, scratch) = (t.random::<f32>(n)?, t.output::<f32>(n)?);
        let [u, v, wx, wy] = [t.random::<f32>(n)?, t.random(n)?, t.random(n)?, t.random(n)?];
        t.launch(shape(3, 64), &[&w, &scratch, &u, &v, &wx, &wy, &n, &0.3f32])?;
        t.expect("w", &w, (0..n).map(|i| w[i] - 0.3 * (u[i] * wx[i] + v[i] * wy[i])))?;
    }
    t.budget(Cost::Sectors, 1650)
}
