//! One kernel compiled twice: free to use any number of registers, and under launch bounds.
//!
//! `cargo run -p ch05-kernel-resources -- spill`

use anyhow::Result;
use common::{Bytes, Lab, Sizes, Table, cell, cover};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch05::SPILL;

const WINDOW: usize = 96;
const BLOCK: usize = 256;

fn load(stream: &CudaStream, name: &str) -> Result<CudaFunction> {
    let module = stream.context().load_module(Ptx::from_src(SPILL.ptx()?))?;
    Ok(module.load_function(name)?)
}

/// Queues one of the kernels. Each element of `output` is the kernel's `Summary`.
fn launch(
    stream: &CudaStream,
    kernel: &CudaFunction,
    input: &CudaSlice<i32>,
    output: &mut CudaSlice<[i32; 2]>,
) -> Result<()> {
    assert_eq!(input.len(), output.len());
    let (n, config) = (u32::try_from(input.len())?, cover(input.len(), BLOCK));
    // SAFETY: both arrays have `n` elements.
    unsafe { stream.launch_builder(kernel).arg(input).arg(output).arg(&n).launch(config) }?;
    Ok(())
}

/// The registers and the local bytes of a thread, and the blocks that fit on a multiprocessor.
fn resources(kernel: &CudaFunction) -> Result<[i32; 3]> {
    let registers = kernel.num_regs()?;
    let local_bytes = kernel.local_size_bytes()?;
    let blocks = kernel.occupancy_max_active_blocks_per_multiprocessor(BLOCK as u32, 0, None)?;
    Ok([registers, local_bytes, blocks.try_into()?])
}

/// `__launch_bounds__(256, 4)` in PTX.
const BOUNDS: [&str; 2] = [".maxntid 256", ".minnctapersm 4"];

/// The sum of the window after element `i`, and how many of its values are above its mean.
fn reference(a: &[i32], i: usize) -> [i32; 2] {
    let window = (1..=WINDOW).map(|k| a[(i + k) % a.len()]);
    let sum = window.clone().sum();
    [sum, window.filter(|value| value * WINDOW as i32 > sum).count() as i32]
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 20 * n, device: 12 * n });
    let n = lab.size(Sizes { gpu: 1 << 20, emulator: 5000, max: 1 << 24 })?;
    let stream = lab.stream();
    let a: Vec<i32> = (1..=n).map(|i| (i * i % 1009) as i32).collect();
    let expected: Vec<_> = (0..n).map(|i| reference(&a, i)).collect();
    let a_dev = stream.clone_htod(&a)?;

    let mut table =
        Table::new(["kernel", "directives", "registers", "local bytes", "blocks per SM", "µs"]);
    for (name, bounds) in [("unbounded", &[][..]), ("bounded", &BOUNDS)] {
        let kernel = load(&stream, name)?;
        let mut out_dev = stream.alloc_zeros::<[i32; 2]>(n)?;
        launch(&stream, &kernel, &a_dev, &mut out_dev)?;
        lab.check_all(name, &stream.clone_dtoh(&out_dev)?, &expected);

        let directives: Vec<_> =
            lab.kernel(SPILL, name)?.ptx().lines().filter(|line| line.starts_with(".m")).collect();
        // After the first number, NVRTC adds the block's other sides and clang a comment.
        let starts: Vec<_> = directives
            .iter()
            .flat_map(|line| line.split([',', '/']).next())
            .map(str::trim)
            .collect();
        lab.check_all(format!("the directives of {name}"), &starts, bounds);

        // The driver's assembler allots registers, so only a GPU has these figures.
        let [registers, local, blocks] =
            resources(&kernel)?.map(|x| lab.by_device(x.to_string(), String::new()));
        let timing = lab.time(|| launch(&stream, &kernel, &a_dev, &mut out_dev))?;
        let us = cell(timing.ms().map(|ms| 1e3 * ms), 1);
        table.row([name, &directives.join("  "), &registers, &local, &blocks, &us]);
    }
    println!("{table}");

    if !lab.is_emulated() {
        let (unbounded, bounded) = (load(&stream, "unbounded")?, load(&stream, "bounded")?);
        lab.check(
            "1024 threads share 65536 registers, so each has at most 64",
            bounded.num_regs()? <= 64,
        );
        lab.check("the bounded kernel spills", bounded.local_size_bytes()? > 0);
        lab.check_eq("the unbounded kernel's local bytes", unbounded.local_size_bytes()?, 0);
    }
    Ok(())
}
