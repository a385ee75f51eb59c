use crate::prelude::*;

pub fn fair_shares(t: &mut Trial) -> Result<()> {
    for (n, grid) in ANY_GRID.into_iter().chain([(6144, 3)]) {
        let a = t.random::<f32>(n)?;
        t.launch(shape(grid, 128), &[&a, &n])?;
        t.expect("a", &a, a.iter().map(|a| 2.0 * a))?;
        t.in_parallel(FEW_STEPS + 4 * n / (grid * 128))?;
    }
    t.budget(Cost::Sectors, 1700)
}

pub fn row_totals(t: &mut Trial) -> Result<()> {
    for (nx, ny) in RAGGED_2D.into_iter().chain([(256, 40)]) {
        let (matrix, totals) = (t.random::<i32>(nx * ny)?, t.output::<i32>(ny)?);
        t.launch(cover(32 * ny, 128), &[&totals, &matrix, &nx, &ny])?;
        t.expect("totals", &totals, matrix.chunks(nx).map(|row| row.iter().sum()))?;
    }
    t.budget(Cost::Sectors, 1600)?;
    t.in_parallel(2 * FEW_STEPS)
}
