//! A whole CUDA program in nothing but cudarc: load, upload, launch, download.
//!
//! `cargo run -p ch01-increment -- increment`

use anyhow::Result;
use common::Lab;
use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch01::INCREMENT;

const N: usize = 256;

fn increment(a_host: &[i32; N], b: i32) -> Result<Vec<i32>> {
    // A context is this process's share of a device. A stream is a queue of work for it.
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();

    // The driver compiles the PTX for whichever GPU this is.
    let module = context.load_module(Ptx::from_src(INCREMENT.ptx()?))?;
    let kernel = module.load_function("increment")?;

    // The device has memory of its own. This allocates some and copies the array there.
    let mut a_dev = stream.clone_htod(a_host)?;

    let config =
        LaunchConfig { grid_dim: (1, 1, 1), block_dim: (N as u32, 1, 1), shared_mem_bytes: 0 };
    // SAFETY: the kernel takes an `int*` and an `int`, and each thread has an element.
    unsafe { stream.launch_builder(&kernel).arg(&mut a_dev).arg(&b).launch(config) }?;

    // The launch only queued the kernel. This copy is next in the queue, and the host waits for it.
    Ok(stream.clone_dtoh(&a_dev)?)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let a = increment(&[1; N], 3)?;
    println!("a = {:?} ...", &a[..8]);
    lab.check_all("ones + 3", &a, [4; N]);

    // Equal elements would hide a thread that read the wrong one.
    let ramp = std::array::from_fn(|i| i as i32);
    lab.check_all("ramp + 3", &increment(&ramp, 3)?, ramp.map(|i| i + 3));
    Ok(())
}
