use cudarc::driver::CudaContext;
use kernels::exercises::GIVEN;

use crate::prelude::*;

pub fn fill_device(t: &mut Trial, answer: fn(&CudaContext, i32) -> Result<i32>) -> Result<()> {
    // The driver's own answer, for a kernel too small to meet any other limit.
    let step = t.lab.kernel(GIVEN, "step")?;
    for block in [256, 1024, 96, 768, 32] {
        let expected = step.resident_grid(block, 0)?.grid_dim.0 as i32;
        let got = answer(&t.lab.context(), block as i32)?;
        t.expect_eq(format!("blocks of {block} threads"), got, expected)?;
    }
    Ok(())
}

pub fn block_fits(t: &mut Trial, answer: fn(&CudaContext, [i32; 3]) -> Result<bool>) -> Result<()> {
    let good = [[1024, 1, 1], [1, 1024, 1], [4, 4, 64], [1, 1, 1], [7, 9, 11]];
    let bad = [[64, 64, 1], [1025, 1, 1], [32, 32, 2], [1, 1, 65], [0, 8, 1], [8, 0, 1], [8, 1, 0]];
    for block in good.into_iter().chain(bad) {
        t.expect_eq(
            format!("whether {block:?} fits"),
            answer(&t.lab.context(), block)?,
            good.contains(&block),
        )?;
    }
    Ok(())
}
