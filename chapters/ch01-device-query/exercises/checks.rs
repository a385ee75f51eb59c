use cudarc::driver::CudaContext;
use kernels::exercises::GIVEN;

use crate::prelude::*;

pub fn fill_device(t: &mut Trial, answer: fn(&CudaContext, i32) -> Result<i32>) -> Result<()> {
    // The driver's own answer, for a kernel too small to meet any other limit.
    let step = t.lab.kernel(GIVEN, "step")?;
    for block in [256, 1024, 96, 768].into_iter().chain((32..1024).step_by(32)) {
        let expected = step.resident_grid(block, 0)?.grid_dim.0 as i32;
        let got = answer(&t.lab.context(), block as i32)?;
        t.expect_eq(format!("blocks of {block} threads"), got, expected)?;
    }
    // There is only one kind of device to try, so its figures would pass as constants.
    let names = ["MULTIPROCESSOR_COUNT", "THREADS_PER_MULTIPROCESSOR", "BLOCKS_PER_MULTIPROCESSOR"];
    let asks = names.iter().all(|name| t.code.contains(name));
    t.require(asks, "only on this device; ask the device for all three figures")
}

pub fn block_fits(t: &mut Trial, answer: fn(&CudaContext, [i32; 3]) -> Result<bool>) -> Result<()> {
    let good = [[1024, 1, 1], [1, 1024, 1], [4, 4, 64], [1, 1, 1], [7, 9, 11]];
    let bad = [[64, 64, 1], [1025, 1, 1], [32, 32, 2], [1, 1, 65], [0, 8, 1], [8, 0, 1], [8, 1, 0]];
    let sides = [1, 2, 3, 16, 33, 64, 65, 341, 342, 0, -2];
    let mixed = sides.map(|x| sides.map(|y| sides.map(|z| [x, y, z])));
    for &block in good.iter().chain(&bad).chain(mixed.as_flattened().as_flattened()) {
        // Every device has had these limits since 2010.
        let [x, y, z] = block;
        let fits = x.min(y).min(z) >= 1 && z <= 64 && x * y * z <= 1024;
        t.expect_eq(format!("whether {block:?} fits"), answer(&t.lab.context(), block)?, fits)?;
    }
    Ok(())
}
