//! Every version at the size of a language model, beside cuDNN, NVIDIA's library for such models.
//!
//! `cargo run --release -p ch16-attention -- attention-tuned`

use std::sync::Arc;

use anyhow::Result;
use common::{Bytes, Comparison, Lab, Role, Sizes};
use cudarc::driver::CudaStream;
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
use tensors::{Input, PyTorch, bf16};

use crate::inputs::{Inputs, Shape, WIDTH};
use crate::reference::{Expected, without_signs};
use crate::trial::{Trial, output};
use crate::{mma, plain, schedule, wgmma};

const PERSISTENT: &str = "with persistent blocks";
const PEER: &str = "cuDNN through PyTorch";

/// What `attention_causal` makes of the inputs. At full size the host would take too long.
fn expected_on_device(stream: &Arc<CudaStream>, inputs: &Inputs) -> Result<Expected> {
    let mut on_device = inputs.upload(stream)?;
    let mut attend_to = |values: &[bf16]| -> Result<Vec<f32>> {
        stream.memcpy_htod(values, &mut on_device.v)?;
        let mut launch = plain::tiled(stream, "attention_causal", &on_device)?;
        Ok(output(stream, values.len(), &mut launch)?.0)
    };
    let (elements, sizes) = (attend_to(&inputs.v)?, attend_to(&without_signs(&inputs.v))?);
    Ok(Expected { shape: inputs.shape, elements, sizes })
}

pub fn run(lab: &mut Lab) -> Result<()> {
    // On a GPU these are 4 texts of 16 heads each, which is all one to the kernels.
    let (texts, heads) = lab.by_device((4, 64), (1, 1));
    lab.needs(move |n| Bytes {
        host: 22 * heads * n * WIDTH,
        device: heads * n * (10 * WIDTH + 4 * n),
    });
    let length = lab.size(Sizes { gpu: 4096, emulator: 64, max: 1 << 14 })?;
    let stream = lab.stream();

    // The kernel that judges the others is first held to the host's reference itself.
    let hard = Inputs::hard(lab.by_device(333, 12));
    let (by_judge, by_host) = (expected_on_device(&stream, &hard)?, Expected::on_host(&hard));
    by_host.check(lab, "attention_causal", &by_judge.elements);

    let inputs = Inputs::random(Shape { heads, length });
    let expected = expected_on_device(&stream, &inputs)?;
    let on_device = inputs.upload(&stream)?;
    let mut comparison = Comparison::of_operations(inputs.shape.operations());
    let mut trial = Trial::timing(lab, &expected, &mut comparison);
    plain::try_all(&mut trial, &on_device)?;
    trial.add(Role::Step, "attention_mma", mma::prepare(&stream, &on_device))?;
    let lists = schedule::one_each(inputs.shape);
    for name in wgmma::KERNELS {
        trial.add(Role::Step, name, wgmma::prepare(&stream, name, &on_device, &lists))?;
    }

    // A block takes nearly all the shared memory of a multiprocessor, so each can hold only one.
    let blocks = stream.context().attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    let lists = schedule::shared_among(blocks.try_into()?, inputs.shape);
    let persistent = wgmma::prepare(&stream, "attention_overlapped", &on_device, &lists);
    if let Some(tuned) = trial.check(PERSISTENT, persistent)? {
        let extents = [texts, heads / texts, length, WIDTH];
        let arrays = [&inputs.q, &inputs.k, &inputs.v].map(|array| Input::new(array, &extents));
        match PyTorch::peer::<bf16>(lab, &mut comparison, (PEER, include_str!("cudnn.py")), &arrays)
        {
            Some((mut peer, out)) => {
                expected.check(lab, PEER, &out);
                comparison.time_in_turn_with(lab, (PERSISTENT, tuned), (PEER, || peer.time()))?;
            }
            None => comparison.time(lab, Role::Tuned, PERSISTENT, tuned)?,
        }
    }
    println!("{}", inputs.shape);
    comparison.report(lab, None)
}
