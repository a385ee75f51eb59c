use crate::prelude::*;

pub fn tile_sums(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (matrix, sums) = (t.random::<i32>(8 * n)?, t.output::<i32>(n)?);
        t.launch(cover(8 * n, 128), &[&sums, &matrix, &n])?;
        t.expect("sums", &sums, matrix.chunks(8).map(|row| row.iter().sum()))?;
        t.in_parallel(FEW_STEPS)?;
        let fault = "each thread should load its own element, and the tile should add them up";
        t.at_least(Cost::Exchanges, n / 4, fault)?;
        t.at_most(Cost::Sectors, 3 * n + 8, fault)?;
        t.at_most(Cost::Atomics, n, fault)?;
    }
    let meets_as_tile = ["shfl", "redux", "bar.warp.sync"].iter().any(|op| t.code.contains(op));
    t.require(meets_as_tile, "the threads of a row should work together as a tile")
}

pub fn reverse_all(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let a = t.random::<i32>(n)?;
        t.launch_cooperative(cover(n, 128), &[&a, &n])?;
        t.expect("a", &a, a.iter().rev().copied())?;
        t.in_parallel(FEW_STEPS)?;
        // A barrier for the grid is made of a fence and an atomic in each block.
        let fault =
            "the threads should wait for the whole grid between their loads and their stores";
        t.at_least(Cost::Fences, n / 256, fault)?;
        t.at_least(Cost::GlobalAtomics, n / 256, fault)?;
    }
    // A second warp of elements takes a second warp's store, unless half of the threads swap pairs.
    t.launch_cooperative(shape(1, 128), &[&t.upload(0..32)?, &32usize])?;
    let of_one_warp = t.spent(Cost::Writes)?.unwrap_or(0);
    t.launch_cooperative(shape(1, 128), &[&t.upload(0..64)?, &64usize])?;
    t.at_least(
        Cost::Writes,
        of_one_warp + 1,
        "each thread should move one element, and not swap two",
    )
}
