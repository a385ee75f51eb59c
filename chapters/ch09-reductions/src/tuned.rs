//! A sum at the speed of memory, beside the general reduction and CUB.
//!
//! `cargo run --release -p ch09-reductions -- sum-tuned`

use algorithms::Reduction;
use anyhow::Result;
use common::Tolerance::Relative;
use common::{Comparison, Lab, Role, Sizes, shape};
use cudarc::driver::{DevicePtr, DevicePtrMut};
use kernels::ch09::SUM_TUNED;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

const SIZES: Sizes = Sizes { gpu: 1 << 28, emulator: 100_003, max: 1 << 28 };
const PEER: &str = "CUB DeviceReduce";
const PEER_SCRATCH_BYTES: usize = 1 << 20;

/// The kernel's constant of the same name.
const SPAN: usize = 1 << 14;

pub fn run(lab: &mut Lab) -> Result<()> {
    let (stream, n) = (lab.stream(), lab.size(SIZES)?);
    let values: Vec<f32> = SmallRng::seed_from_u64(9).random_iter().take(n).collect();
    let expected = values.iter().copied().map(f64::from).sum::<f64>() as f32;
    let values = stream.clone_htod(&values)?;
    let check =
        |lab: &mut Lab, name: &str, sum| lab.check_close(name, sum, expected, Relative(1e-6));

    let mut comparison = Comparison::default();
    let (name, mut general) = ("floats, grid-stride", Reduction::sum(&stream)?);
    comparison.time(lab, Role::Book, name, || general.queue(&values).map(drop))?;
    check(lab, name, general.of(&values)?);

    let kernel = lab.kernel(SUM_TUNED, "sum_spans")?;
    for (role, block) in [(Role::Step, 256), (Role::Tuned, 1024)] {
        let name = format!("quads, spans, {block} threads");
        let mut total = stream.alloc_zeros::<f64>(1)?;
        comparison.time(lab, role, &name, || {
            stream.memset_zeros(&mut total)?;
            let launch = kernel.on(&stream).arg(&values).arg(&n).arg(&mut total);
            // SAFETY: the kernel reads `n` values, and adds to the one total.
            unsafe { launch.launch(shape(n.div_ceil(SPAN), block)) }
        })?;
        check(lab, &name, stream.clone_dtoh(&total)?[0] as f32);
    }

    if let Some(cub) = comparison.peer_shim(lab, PEER, include_str!("cub_sum.cu"), &[]) {
        let mut scratch = stream.alloc_zeros::<u8>(PEER_SCRATCH_BYTES)?;
        let mut sum = stream.alloc_zeros(1)?;
        comparison.time(lab, Role::Peer, PEER, || {
            let (values, _reading) = values.device_ptr(&stream);
            let (sum, _writing) = sum.device_ptr_mut(&stream);
            let (scratch, _using) = scratch.device_ptr_mut(&stream);
            let arguments = [values, n as u64, sum, scratch, PEER_SCRATCH_BYTES as u64];
            // SAFETY: these are the shim's five arguments, and the buffers have those sizes.
            unsafe { cub.call("sum", &arguments, &stream) }
        })?;
        check(lab, PEER, stream.clone_dtoh(&sum)?[0]);
    }
    println!("{n} f32");
    comparison.report(lab, Some(n * size_of::<f32>()))
}
