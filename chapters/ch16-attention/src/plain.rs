//! Attention in `f32`, on any GPU. Each version changes one thing:
//!
//! - `score`, `weigh` and `blend` follow the definition, and hand on a square of scores.
//! - `attention_tiled` is one kernel with a running softmax, and needs no square.
//! - `attention_causal` also skips the tiles that the mask hides.
//!
//! `cargo run --release -p ch16-attention -- attention`

use std::sync::Arc;

use anyhow::Result;
use common::{Bytes, Comparison, Lab, Module, Role, Sizes, shape};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::ch16::{ATTENTION_SQUARE, ATTENTION_TILED};

use crate::inputs::{DeviceInputs, Inputs, Shape, WIDTH};
use crate::reference::Expected;
use crate::trial::{Launch, Trial};

/// The kernels' constants of the same names.
const TILE: usize = 32;
const QUERIES: usize = 16;

/// The rows that a block of `weigh` takes.
const WARPS: usize = 8;

/// Allocates the square, and gives a function that queues the three kernels.
pub fn with_square<'a>(
    stream: &'a Arc<CudaStream>,
    inputs: &'a DeviceInputs,
) -> Result<Launch<'a, f32>> {
    let Inputs { shape: Shape { heads, length }, q, k, v } = inputs;
    let (heads, rows, length) = (*heads, *length, u32::try_from(*length)?);
    let module = Module::load(stream.context(), ATTENTION_SQUARE)?;
    let (score, weigh, blend) =
        (module.kernel("score")?, module.kernel("weigh")?, module.kernel("blend")?);
    let mut square = stream.alloc_zeros::<f32>(heads * rows * rows)?;

    let by_tiles = shape((rows.div_ceil(TILE), rows.div_ceil(TILE), heads), (TILE, TILE));
    let by_warps = shape((rows.div_ceil(WARPS), 1, heads), 32 * WARPS);
    let by_rows = shape((rows, 1, heads), WIDTH);
    Ok(Box::new(move |out: &mut CudaSlice<f32>| {
        assert_eq!(out.len(), q.len());
        // SAFETY: the arrays have the shape that the kernels are told, and they guard its edges.
        unsafe {
            score.on(stream).arg(q).arg(k).arg(&mut square).arg(&length).launch(by_tiles)?;
            weigh.on(stream).arg(&mut square).arg(&length).launch(by_warps)?;
            blend.on(stream).arg(&square).arg(v).arg(out).arg(&length).launch(by_rows)
        }
    }))
}

/// Gives a function that queues `attention_tiled` or `attention_causal`.
pub fn tiled<'a>(
    stream: &'a CudaStream,
    name: &str,
    inputs: &'a DeviceInputs,
) -> Result<Launch<'a, f32>> {
    let Inputs { shape: Shape { heads, length }, q, k, v } = inputs;
    let kernel = Module::load(stream.context(), ATTENTION_TILED)?.kernel(name)?;
    let config = shape((length.div_ceil(QUERIES), 1, *heads), 32 * QUERIES);
    let length = u32::try_from(*length)?;
    Ok(Box::new(move |out: &mut CudaSlice<f32>| {
        assert_eq!(out.len(), q.len());
        // SAFETY: the arrays have the shape that the kernel is told, and it guards its edges.
        unsafe { kernel.on(stream).arg(q).arg(k).arg(v).arg(out).arg(&length).launch(config) }
    }))
}

/// Checks each version, and times it if there is a comparison to add it to.
pub fn try_all(trial: &mut Trial, inputs: &DeviceInputs) -> Result<()> {
    let stream = inputs.q.stream();
    trial.add(Role::First, "three kernels", with_square(stream, inputs))?;
    for name in ["attention_tiled", "attention_causal"] {
        trial.add(Role::Step, name, tiled(stream, name, inputs))?;
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 50 * n * WIDTH, device: 10 * n * WIDTH + 4 * n * n });
    let length = lab.size(Sizes { gpu: 2048, emulator: 128, max: 1 << 14 })?;

    // One token, and a length that no tile divides.
    for inputs in [1, lab.by_device(333, 37)].map(Inputs::hard) {
        let on_device = inputs.upload(&lab.stream())?;
        try_all(&mut Trial::checking(lab, &Expected::on_host(&inputs)), &on_device)?;
    }

    let inputs = Inputs::random(Shape { heads: 1, length });
    let (on_device, expected) = (inputs.upload(&lab.stream())?, Expected::on_host(&inputs));
    let mut comparison = Comparison::of_operations(inputs.shape.operations());
    try_all(&mut Trial::timing(lab, &expected, &mut comparison), &on_device)?;
    println!("{}", inputs.shape);
    comparison.report(lab, None)
}
