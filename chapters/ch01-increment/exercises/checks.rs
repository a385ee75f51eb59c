use crate::prelude::*;

/// A loop over the whole array in every thread gives the right numbers too.
fn one_element_each(t: &mut Trial, n: usize) -> Result<()> {
    if t.lab.flag("no-budgets") {
        return Ok(());
    }
    let stores = t.lab.counters()?.map_or(0, |spent| spent.global_store_requests as usize);
    t.claim("each thread stores only its own element", stores <= 4 * n.div_ceil(32))
}

pub fn triple(t: &mut Trial) -> Result<()> {
    for n in [256, 1, 33] {
        let (input, out) = (t.random::<i32>(n)?, t.output(n)?);
        t.launch(shape(1, n), &[&out, &input])?;
        t.expect("out", &out, input.iter().map(|x| 3 * x))?;
        one_element_each(t, n)?;
    }
    Ok(())
}

pub fn add_arrays(t: &mut Trial) -> Result<()> {
    for (n, block) in RAGGED.into_iter().flat_map(|n| [(n, 256), (n, 96)]) {
        let (a, b, c) = (t.random::<f32>(n)?, t.random::<f32>(n)?, t.output(n)?);
        t.launch(cover(n, block), &[&c, &a, &b, &n])?;
        t.expect("c", &c, (0..n).map(|i| a[i] + b[i]))?;
        one_element_each(t, n)?;
    }
    Ok(())
}

pub fn round_trip(t: &mut Trial, answer: fn(&Lab, &[f32]) -> Result<Vec<f32>>) -> Result<()> {
    for n in [3000].into_iter().chain(RAGGED) {
        let input = t.values::<f32>(n);
        let squares = t.observe(|lab| answer(lab, &input))?;
        t.expect("result", &squares, input.iter().map(|x| x * x))?;
        t.require("square")?;
    }
    Ok(())
}

pub fn times_table(t: &mut Trial) -> Result<()> {
    for (nx, ny) in RAGGED_2D {
        let (across, down) = (t.random::<i32>(nx)?, t.random::<i32>(ny)?);
        let table = t.output(nx * ny)?;
        t.launch(cover((nx, ny), (32, 8)), &[&table, &across, &down, &nx, &ny])?;
        t.expect("table", &table, (0..nx * ny).map(|i| across[i % nx] * down[i / nx]))?;
    }
    Ok(())
}

pub fn any_grid(t: &mut Trial) -> Result<()> {
    for (n, grid, block) in [(1000, 3, 64), (1000, 1, 1), (33, 5, 128), (1025, 4, 256)] {
        let a = t.random::<i32>(n)?;
        t.launch(shape(grid, block), &[&a, &n, &5])?;
        t.expect("a", &a, a.iter().map(|a| a + 5))?;
    }
    Ok(())
}
