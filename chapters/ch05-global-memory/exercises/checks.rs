use cudarc::driver::sys::CUaddress_mode::CU_TR_ADDRESS_MODE_CLAMP;
use texture_object::{Texture, pitched};

use crate::prelude::*;

#[path = "../src/texture_object.rs"]
mod texture_object;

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

pub fn enlarge(t: &mut Trial) -> Result<()> {
    for (nx, ny) in [(3usize, 2usize), (1, 1), (33, 7), (5, 66), (70, 45)] {
        let image = t.values::<f32>(nx * ny);
        let (texels, out) = (t.upload(pitched(&image, nx))?, t.output::<f32>(4 * nx * ny)?);
        let texture = Texture::new(&texels.dev, nx, CU_TR_ADDRESS_MODE_CLAMP, 0)?;
        t.launch(cover((2 * nx, 2 * ny), (16, 16)), &[&out, &texture.handle, &nx, &ny])?;
        t.given(&[("image", &image)]);

        // Along each axis, a pixel has three parts of the texel it is in, and one of the next nearest.
        let parts = |i: usize, n: usize| {
            let next = if i % 2 == 1 { (i / 2 + 1).min(n - 1) } else { (i / 2).saturating_sub(1) };
            [(i / 2, 0.75), (next, 0.25)]
        };
        let along = |x, y: usize| parts(x, nx).map(|(x, part)| part * image[y * nx + x]);
        let pixel = |x, y| parts(y, ny).map(|(y, part)| part * along(x, y).iter().sum::<f32>());
        let pixels = (0..out.len()).map(|i| pixel(i % (2 * nx), i / (2 * nx)).iter().sum());
        t.expect("out", &out, pixels)?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}
