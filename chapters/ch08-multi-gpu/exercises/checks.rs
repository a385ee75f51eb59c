use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaSlice, CudaStream};

use crate::prelude::*;

/// A stream on each of `count` devices. On a machine with fewer GPUs, some share one.
fn streams(count: usize) -> Result<Vec<Arc<CudaStream>>> {
    let devices = CudaContext::device_count()? as usize;
    (0..count).map(|k| Ok(CudaContext::new(k % devices)?.default_stream())).collect()
}

pub fn share_out(
    t: &mut Trial,
    answer: fn(&[Arc<CudaStream>], &mut [f32]) -> Result<()>,
) -> Result<()> {
    for (n, count) in [(1000, 3), (33, 1), (257, 2), (768, 3), (12_347, 3)] {
        let (input, streams) = (t.values::<f32>(n), streams(count)?);
        let mut a = input.clone();
        t.observe(|_| answer(&streams, &mut a))?;
        t.expect("a", &a, stepped(&input, 1))?;
        t.made_by("step", n)?;
        t.made_on_devices("step", count, n / count / 4)?;
    }
    Ok(())
}

pub fn halo_exchange(
    t: &mut Trial,
    answer: fn(&mut CudaSlice<f32>, &mut CudaSlice<f32>) -> Result<()>,
) -> Result<()> {
    let streams = streams(2)?;
    for (m, n) in [(5, 4), (3, 3), (33, 257)] {
        let (mut left, mut right) = (t.values::<f32>(m), t.values::<f32>(n));
        let mut left_dev = streams[0].clone_htod(&left)?;
        let mut right_dev = streams[1].clone_htod(&right)?;
        t.given(&[("left", &left), ("right", &right)]);
        answer(&mut left_dev, &mut right_dev)?;
        (left[m - 1], right[0]) = (right[1], left[m - 2]);
        t.expect("left", &left_dev, left)?;
        t.expect("right", &right_dev, right)?;
    }
    Ok(())
}
