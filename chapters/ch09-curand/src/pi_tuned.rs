//! Pi from points that never reach memory, beside the book's buffer and cuRAND's device API.
//!
//! `cargo run --release -p ch09-curand -- pi-tuned`

use algorithms::Reduction;
use anyhow::Result;
use common::{Bytes, Comparison, Lab, Role};
use cudarc::curand::CudaRng;
use cudarc::driver::{CudaSlice, DevicePtrMut};
use kernels::ch09::PI_TUNED;

use crate::philox::{self, PEER, PEER_OPTIONS, PEER_SOURCE, SIZES, TUNED};
use crate::pi::{self, check_estimate};
use crate::sampling;

/// It ends in the middle of a block, of a thread's share and of a draw.
const RAGGED: usize = 70_001;

fn count_on_host(n: usize, seed: u64) -> u32 {
    let points = philox::pairs(seed, 1).take(n).map(|words| words.map(|word| word as f32));
    points.map(|[x, y]| u32::from(x.mul_add(x, y * y) <= 2_f32.powi(64))).sum()
}

/// Fills a buffer, and then reads it back to count.
fn time_book(lab: &mut Lab, comparison: &mut Comparison, n: usize, seed: u64) -> Result<()> {
    let stream = lab.stream();
    let (rng, mut sum) = (CudaRng::new(seed, stream.clone())?, Reduction::sum(&stream)?);
    let mut uniforms = stream.alloc_zeros::<f32>(2 * n)?;
    let mut inside = 0;
    comparison.time(lab, Role::Book, "XORWOW through a buffer", || {
        rng.fill_with_uniform(&mut uniforms)?;
        let (x, y) = uniforms.split_at(n);
        inside = sum.of(&pi::count_in_blocks(lab, &x, &y)?)?;
        Ok(())
    })?;
    check_estimate(lab, "book", inside, n);
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("curand")?;
    lab.needs(|n| Bytes { host: 0, device: 8 * n });
    let (stream, n, seed) = (lab.stream(), lab.size(SIZES)?, sampling::seed(lab)?);
    let kernel = lab.kernel(PI_TUNED, "count_inside")?;
    let key = philox::halves(seed);
    let count_inside = |n: usize, total: &mut CudaSlice<u32>| {
        stream.memset_zeros(total)?;
        // SAFETY: the kernel touches only the one total.
        unsafe { kernel.on(&stream).arg(&n).arg(&key).arg(total).launch(philox::config(n)) }
    };
    let mut total_dev = stream.alloc_zeros(1)?;
    count_inside(RAGGED, &mut total_dev)?;
    lab.check_eq("a ragged count", stream.clone_dtoh(&total_dev)?[0], count_on_host(RAGGED, seed));

    let mut comparison = Comparison::default();
    time_book(lab, &mut comparison, n, seed)?;
    comparison.time(lab, Role::Tuned, TUNED, || count_inside(n, &mut total_dev))?;
    let inside = stream.clone_dtoh(&total_dev)?[0];
    lab.check_eq("the count", inside, count_on_host(n, seed));
    check_estimate(lab, "tuned", inside, n);

    if let Some(curand) = comparison.peer_shim(lab, PEER, PEER_SOURCE, PEER_OPTIONS) {
        comparison.time(lab, Role::Peer, PEER, || {
            stream.memset_zeros(&mut total_dev)?;
            let (total, _writing) = total_dev.device_ptr_mut(&stream);
            // SAFETY: these are the shim's four arguments, and this function needs no model.
            unsafe { curand.call("count_inside", &[n as u64, seed, total, 0], &stream) }
        })?;
        check_estimate(lab, "peer", stream.clone_dtoh(&total_dev)?[0], n);
    }
    comparison.report(lab, None)
}
