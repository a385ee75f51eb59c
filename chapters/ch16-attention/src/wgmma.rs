//! The TMA loads the tiles, and warpgroups multiply them.
//!
//! - `attention_wgmma` waits for each product as soon as it has started it.
//! - `attention_overlapped` works on a softmax while a product is under way.
//!
//! `cargo run --release -p ch16-attention -- attention-wgmma`

use std::sync::Arc;

use anyhow::Result;
use common::{Bytes, Lab, Module, Sizes, shape};
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::{CudaSlice, CudaStream, LaunchConfig};
use kernels::ch16::ATTENTION_WGMMA;
use tensors::{TensorMap, bf16};

use crate::inputs::{DeviceInputs, Inputs, WIDTH};
use crate::reference::Expected;
use crate::schedule::{self, Job, TILE};
use crate::trial::{Launch, output};

pub const KERNELS: [&str; 2] = ["attention_wgmma", "attention_overlapped"];

/// The threads of a block, and the size of its `Pipeline`.
const THREADS: usize = 384;
const PIPELINE_BYTES: u32 = 195 << 10;

/// Gives a function that queues one of the kernels, with a block for each list of jobs.
pub fn prepare<'a>(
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

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 100 * n * WIDTH, device: 16 * n * WIDTH });
    let length = lab.size(Sizes { gpu: 1000, emulator: 269, max: 1 << 14 })?;
    let (stream, inputs) = (lab.stream(), Inputs::hard(length));
    let (on_device, expected) = (inputs.upload(&stream)?, Expected::on_host(&inputs));

    // With only two blocks, each has several jobs even at a small size.
    let lists = schedule::shared_among(2, inputs.shape);
    for name in KERNELS {
        let mut launch = prepare(&stream, name, &on_device, &lists)?;
        expected.check(lab, name, &output(&stream, inputs.q.len(), &mut launch)?.0);
    }
    Ok(())
}
