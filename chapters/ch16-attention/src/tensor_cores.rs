//! Attention on the tensor cores. Each version changes one thing:
//!
//! - `attention_mma` makes both products with `mma`, and keeps the scores in registers.
//! - `attention_wgmma` has the copy engine load its tiles, and multiplies with `wgmma`.
//! - `attention_overlapped` works on a softmax while a product is under way.
//! - The last is the same kernel, with persistent blocks.
//!
//! `cargo run --release -p ch16-attention -- attention-tensor-cores`

use std::sync::Arc;

use anyhow::Result;
use common::{Bytes, Lab, Module, Role, Sizes, shape};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::{CudaSlice, CudaStream, LaunchConfig};
use kernels::ch16::{ATTENTION_MMA, ATTENTION_WGMMA};
use tensors::{TensorMap, bf16};

use crate::inputs::{DeviceInputs, Inputs, Shape, WIDTH};
use crate::reference::Expected;
use crate::schedule::{self, Job, TILE};
use crate::trial::{Launch, Trial};

/// The queries of a block of `attention_mma`, which has a warp for each 16.
const MMA_TILE: usize = 64;

/// The threads of the other kernels, and the size of their `Pipeline`.
const THREADS: usize = 384;
const PIPELINE_BYTES: u32 = 195 << 10;

pub const PERSISTENT: &str = "with persistent blocks";

/// Gives a function that queues `attention_mma`.
fn with_mma<'a>(stream: &'a CudaStream, inputs: &'a DeviceInputs) -> Result<Launch<'a, bf16>> {
    let Inputs { shape: Shape { heads, length }, q, k, v } = inputs;
    let kernel = Module::load(stream.context(), ATTENTION_MMA)?.kernel("attention_mma")?;
    let config = shape((length.div_ceil(MMA_TILE), 1, *heads), MMA_TILE / 16 * 32);
    let length = u32::try_from(*length)?;
    Ok(Box::new(move |out: &mut CudaSlice<bf16>| {
        assert_eq!(out.len(), q.len());
        // SAFETY: the arrays have the shape that the kernel is told, and it guards its edges.
        unsafe { kernel.on(stream).arg(q).arg(k).arg(v).arg(out).arg(&length).launch(config) }
    }))
}

/// Gives a function that queues one of the kernels with `wgmma`, with a block for each list of jobs.
fn with_wgmma<'a>(
    stream: &'a Arc<CudaStream>,
    name: &str,
    inputs: &'a DeviceInputs,
    lists: &[Vec<Job>],
) -> Result<Launch<'a, bf16>> {
    let kernel = Module::load(stream.context(), ATTENTION_WGMMA)?.kernel(name)?;
    kernel.set_attribute(
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        PIPELINE_BYTES.try_into()?,
    )?;
    let config = LaunchConfig { shared_mem_bytes: PIPELINE_BYTES, ..shape(lists.len(), THREADS) };

    let mut starts = vec![0];
    for list in lists {
        starts.push(starts[starts.len() - 1] + u32::try_from(list.len())?);
    }
    let (jobs, starts) = (stream.clone_htod(&lists.concat())?, stream.clone_htod(&starts)?);

    // With the heads as an axis of their own, a box that hangs over one head's end stays out of the next.
    let extents = [WIDTH, inputs.shape.length, inputs.shape.heads];
    let [q, k, v] =
        [&inputs.q, &inputs.k, &inputs.v].map(|array| TensorMap::new(array, extents, TILE));
    let (q, k, v) = (q?, k?, v?);
    Ok(Box::new(move |out: &mut CudaSlice<bf16>| {
        let out = TensorMap::new(out, extents, 16)?;
        let launch = kernel.on(stream).arg(&q).arg(&k).arg(&v).arg(&out).arg(&jobs).arg(&starts);
        // SAFETY: the maps keep each copy inside its array, and the arrays are borrowed for this call.
        unsafe { launch.launch(config) }
    }))
}

/// The tuned version: `attention_overlapped`, with all jobs shared among so many `blocks`.
pub fn persistent(blocks: usize, inputs: &DeviceInputs) -> Result<Launch<'_, bf16>> {
    let lists = schedule::shared_among(blocks, inputs.shape);
    with_wgmma(inputs.q.stream(), "attention_overlapped", inputs, &lists)
}

/// A block takes nearly all the shared memory of a multiprocessor, so this many are resident at once.
pub fn multiprocessors(stream: &CudaStream) -> Result<usize> {
    Ok(stream.context().attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?.try_into()?)
}

/// Tries the versions that lead up to the tuned one.
pub fn try_steps(trial: &mut Trial, inputs: &DeviceInputs) -> Result<()> {
    let (stream, lists) = (inputs.q.stream(), schedule::one_each(inputs.shape));
    trial.add(Role::Step, "attention_mma", with_mma(stream, inputs))?;
    for name in ["attention_wgmma", "attention_overlapped"] {
        trial.add(Role::Step, name, with_wgmma(stream, name, inputs, &lists))?;
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 4 * 42 * n * WIDTH, device: 4 * 8 * n * WIDTH });
    let length = lab.size(Sizes { gpu: 1000, emulator: 259, max: 1 << 14 })?;
    // If this GPU can run no version, the whole program is skipped.
    lab.module(ATTENTION_MMA)?;

    for inputs in [1, length].map(Inputs::hard) {
        let (on_device, expected) = (inputs.upload(&lab.stream())?, Expected::on_host(&inputs));
        let mut trial = Trial::checking(lab, &expected);
        try_steps(&mut trial, &on_device)?;
        // With so few blocks, each has several jobs even at a small size.
        trial.add(Role::Tuned, PERSISTENT, persistent(3, &on_device))?;
        println!("Checked {}", inputs.shape);
    }
    Ok(())
}
