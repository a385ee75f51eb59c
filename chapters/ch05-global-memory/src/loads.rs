//! Copies an array with five kinds of load, and finds each one's instruction in the PTX.
//!
//! `cargo run -p ch05-global-memory -- loads`

use anyhow::Result;
use common::{Bytes, Lab, Sizes, Table, cell, cover};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch05::LOADS;

const BLOCK: usize = 256;

fn load(stream: &CudaStream, name: &str) -> Result<CudaFunction> {
    let module = stream.context().load_module(Ptx::from_src(LOADS.ptx()?))?;
    Ok(module.load_function(name)?)
}

/// Queues one of the copies.
fn launch(
    stream: &CudaStream,
    kernel: &CudaFunction,
    input: &CudaSlice<f32>,
    output: &mut CudaSlice<f32>,
) -> Result<()> {
    let n = input.len();
    assert_eq!(output.len(), n);
    // SAFETY: both arrays have `n` elements.
    unsafe {
        stream.launch_builder(kernel).arg(input).arg(output).arg(&n).launch(cover(n, BLOCK))
    }?;
    Ok(())
}

/// Each kernel, and the load that it should compile to.
const COPIES: [(&str, &str); 5] = [
    ("copy_plain", "ld.global.f32"),
    ("copy_read_only", "ld.global.nc.f32"),
    ("copy_cache_all", "ld.global.ca.f32"),
    ("copy_cache_global", "ld.global.cg.f32"),
    ("copy_volatile", "ld.global.cv.f32"),
];

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 8 * n, device: 8 * n });
    let n = lab.size(Sizes { gpu: 1 << 24, emulator: 10_000, max: 1 << 27 })?;
    let stream = lab.stream();
    let ramp: Vec<f32> = (1..=n).map(|i| i as f32).collect();
    let ramp_dev = stream.clone_htod(&ramp)?;

    let mut table = Table::new(["kernel", "instruction", "GB/s", "sectors per request"]);
    for (name, expected) in COPIES {
        // Clang writes a float's load as one of 32 bits, which is the same thing.
        let ptx = lab.kernel(LOADS, name)?.ptx().replace(".b32", ".f32");
        let words = ptx.split_whitespace();
        let loads: Vec<_> = words.filter(|word| word.starts_with("ld.global")).collect();
        lab.check_all(format!("the loads of {name}"), &loads, [expected]);

        let kernel = load(&stream, name)?;
        let mut copy_dev = stream.alloc_zeros::<f32>(n)?;
        launch(&stream, &kernel, &ramp_dev, &mut copy_dev)?;
        lab.check_all(name, &stream.clone_dtoh(&copy_dev)?, &ramp);

        let timing = lab.time(|| launch(&stream, &kernel, &ramp_dev, &mut copy_dev))?;
        let gb_per_s = timing.gb_per_s(2 * ramp_dev.num_bytes());
        let sectors = lab.counters()?.and_then(|counters| counters.sectors_per_load());
        table.row([name, &loads.join(" "), &cell(gb_per_s, 0), &cell(sectors, 1)]);
    }
    println!("{table}");
    Ok(())
}
