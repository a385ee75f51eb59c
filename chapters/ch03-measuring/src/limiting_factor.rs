//! Is a kernel waiting for memory or for arithmetic? Take each away in turn, and see.
//!
//! `cargo run -p ch03-measuring -- limiting-factor`

use std::iter::repeat_n;
use std::sync::Arc;

use anyhow::Result;
use common::Tolerance::Absolute;
use common::{Bytes, Lab, Sizes, Table, Tolerance, cell, cover};
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use cudarc::nvrtc::Ptx;
use kernels::ch03::LIMITING_FACTOR;

fn load(stream: &CudaStream, name: &str) -> Result<CudaFunction> {
    Ok(stream.context().load_module(Ptx::from_src(LIMITING_FACTOR.ptx()?))?.load_function(name)?)
}

/// Queues the kernel `base`, `memory` or `math`. The last reads no array, and works on x = 1.
fn launch(
    stream: &CudaStream,
    (name, kernel): (&str, &CudaFunction),
    in_dev: &CudaSlice<f32>,
    out_dev: &mut CudaSlice<f32>,
) -> Result<()> {
    let (n, x, flag) = (in_dev.len(), 1_f32, 0_i32);
    assert!(out_dev.len() == n);
    let mut launch = stream.launch_builder(kernel);
    match name {
        "math" => launch.arg(out_dev).arg(&x).arg(&n).arg(&flag),
        _ => launch.arg(out_dev).arg(in_dev).arg(&n),
    };
    // SAFETY: both arrays have `n` elements.
    unsafe { launch.launch(cover(n, 256)) }?;
    Ok(())
}

/// What the output holds before each kernel. The series never comes near it.
const UNTOUCHED: f32 = 99.0;

/// Runs one kernel into an output of its own, so that no other can hide what it did.
fn apply(stream: &Arc<CudaStream>, name: &str, input: &[f32]) -> Result<Vec<f32>> {
    let kernel = load(stream, name)?;
    let mut output = vec![UNTOUCHED; input.len()];
    let (in_dev, mut out_dev) = (stream.clone_htod(input)?, stream.clone_htod(&output)?);
    launch(stream, (name, &kernel), &in_dev, &mut out_dev)?;
    stream.memcpy_dtoh(&out_dev, &mut output)?;
    Ok(output)
}

const SERIES_AT_ONE: f32 = -0.384_394_7;
const TOLERANCE: Tolerance = Absolute(2e-6);

fn reference(x: f32) -> f32 {
    let harmonics = (1..=4).map(|k| f64::from(k) * f64::from(x));
    harmonics.map(|kx| kx.sin() + kx.cos()).sum::<f64>() as f32
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 8 * n, device: 8 * n });
    let n = lab.size(Sizes { gpu: 1 << 26, emulator: 1 << 14, max: 1 << 28 })?;
    let stream = lab.stream();

    let ones = vec![1.0; n];
    let series = repeat_n(SERIES_AT_ONE, n);
    lab.check_all_close("base", &apply(&stream, "base", &ones)?, series, TOLERANCE);
    lab.check_all("memory", &apply(&stream, "memory", &ones)?, &ones);
    lab.check_all("math", &apply(&stream, "math", &ones)?, repeat_n(UNTOUCHED, n));

    // Sixty-fourths stay exact when multiplied by k, so both sides take the sine of the same angle.
    let varied: Vec<f32> = (-500..=500).map(|i| i as f32 / 64.0).collect();
    let series = varied.iter().map(|&x| reference(x));
    lab.check_all_close("base, varied", &apply(&stream, "base", &varied)?, series, TOLERANCE);
    lab.check_all("memory, varied", &apply(&stream, "memory", &varied)?, &varied);

    // A kernel's cost is a time on a GPU, and counters on the emulator.
    let (in_dev, mut out_dev) = (stream.clone_htod(&ones)?, stream.alloc_zeros(n)?);
    let (mut times, mut counts) = (Vec::new(), Vec::new());
    let mut table = Table::new(["kernel", "ms", "warp instructions", "32-byte sectors"]);
    for name in ["base", "memory", "math"] {
        let kernel = load(&stream, name)?;
        let ms = lab.time(|| launch(&stream, (name, &kernel), &in_dev, &mut out_dev))?.ms();
        let counters = lab.counters()?;
        let instructions = cell(counters.map(|counters| counters.warp_instructions as f64), 0);
        let traffic = cell(counters.map(|counters| counters.sectors() as f64), 0);
        table.row([name, &cell(ms, 3), &instructions, &traffic]);
        lab.metric(&format!("{name}_ms"), ms);
        times.extend(ms);
        counts.extend(counters);
    }
    println!("{table}");

    if let [_, memory_ms, math_ms] = times[..] {
        println!("the limit is {}", if math_ms > memory_ms { "arithmetic" } else { "memory" });
    }
    // The experiment is fair only if each variant keeps one half of the work and drops the other.
    if let [base, memory, math] = counts[..] {
        lab.check_eq("the sectors of `memory`", memory.sectors(), base.sectors());
        lab.check_eq("the sectors of `math`", math.sectors(), 0);
        let [whole, copying, computing] = [base, memory, math].map(|one| one.warp_instructions);
        lab.check("`memory` has under half of the instructions", 2 * copying < whole);
        lab.check("`math` has over nine tenths of the instructions", 10 * computing > 9 * whole);
    }
    Ok(())
}
