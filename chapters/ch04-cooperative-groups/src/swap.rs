//! The two blocks of a cluster swap the halves of an array through each other's shared memory.
//!
//! `cargo run -p ch04-cooperative-groups -- swap`

use anyhow::Result;
use common::{Lab, Sizes, shape};
use cudarc::driver::LaunchConfig;
use kernels::ch04::SWAP;

/// The kernels declare this in `__cluster_dims__`, so every launch of them is a cluster launch.
const CLUSTER: usize = 2;

pub fn run(lab: &mut Lab) -> Result<()> {
    let half = lab.size(Sizes { gpu: 32, emulator: 32, max: 1024 })?;
    let stream = lab.stream();
    let input: Vec<i32> = (1..=(CLUSTER * half) as i32).collect();
    let (lower, upper) = input.split_at(half);
    let in_dev = stream.clone_htod(&input)?;

    let shared_mem_bytes = size_of_val(lower).try_into()?;
    let config = LaunchConfig { shared_mem_bytes, ..shape(CLUSTER, half) };

    for name in ["swap_by_reading", "swap_by_writing"] {
        // On a GPU that has no clusters, this skips the program and says why.
        let kernel = lab.kernel(SWAP, name)?;
        let mut out_dev = stream.clone_htod(&vec![-1; input.len()])?;
        // SAFETY: each thread has an element of both arrays, and an int of shared memory.
        unsafe { kernel.on(&stream).arg(&in_dev).arg(&mut out_dev).launch(config) }?;
        let out = stream.clone_dtoh(&out_dev)?;

        let ends = |half: &[i32]| format!("{} ... {}", half[0], half[half.len() - 1]);
        println!("{name}  {} | {}", ends(&out[..half]), ends(&out[half..]));
        lab.check_all(name, &out, upper.iter().chain(lower));
    }
    Ok(())
}
