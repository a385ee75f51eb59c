//! Both products on the tensor cores, with the scores in registers from one to the next.
//!
//! `cargo run --release -p ch16-attention -- attention-mma`

use anyhow::Result;
use common::{Bytes, Lab, Module, Sizes, shape};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::ch16::ATTENTION_MMA;
use tensors::bf16;

use crate::inputs::{DeviceInputs, Inputs, Shape, WIDTH};
use crate::reference::Expected;
use crate::trial::{Launch, output};

/// The queries of a block, which has a warp for each 16.
const TILE: usize = 64;

/// Gives a function that queues `attention_mma`.
pub fn prepare<'a>(stream: &'a CudaStream, inputs: &'a DeviceInputs) -> Result<Launch<'a, bf16>> {
    let Inputs { shape: Shape { heads, length }, q, k, v } = inputs;
    let kernel = Module::load(stream.context(), ATTENTION_MMA)?.kernel("attention_mma")?;
    let config = shape((length.div_ceil(TILE), 1, *heads), TILE / 16 * 32);
    let length = u32::try_from(*length)?;
    Ok(Box::new(move |out: &mut CudaSlice<bf16>| {
        assert_eq!(out.len(), q.len());
        // SAFETY: the arrays have the shape that the kernel is told, and it guards its edges.
        unsafe { kernel.on(stream).arg(q).arg(k).arg(v).arg(out).arg(&length).launch(config) }
    }))
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 100 * n * WIDTH, device: 16 * n * WIDTH });
    let length = lab.size(Sizes { gpu: 1000, emulator: 150, max: 1 << 14 })?;
    let stream = lab.stream();

    for inputs in [length, 1].map(Inputs::hard) {
        let on_device = inputs.upload(&stream)?;
        let (out, _) = output(&stream, inputs.q.len(), &mut prepare(&stream, &on_device)?)?;
        Expected::on_host(&inputs).check(lab, "attention_mma", &out);
    }
    Ok(())
}
