use std::sync::Arc;

use cudarc::driver::{CudaSlice, CudaStream};

use crate::prelude::*;

type OnArrays = fn(&Lab, &mut [CudaSlice<f32>]) -> Result<()>;

pub fn side_by_side(t: &mut Trial, answer: OnArrays) -> Result<()> {
    // cudarc waits for the device when it makes a first stream, which is not the answer's fault.
    let _first = t.lab.context().new_stream()?;
    [0, 1, RAGGED.len(), 40].into_iter().try_for_each(|count| step_arrays(t, answer, count))
}

/// Checks one call on `count` arrays.
fn step_arrays(t: &mut Trial, answer: OnArrays, count: usize) -> Result<()> {
    let lengths = Vec::from_iter(RAGGED.into_iter().chain(2..).take(count));
    let inputs = Vec::from_iter(lengths.iter().map(|&n| t.values::<f32>(n)));
    let upload = |input| t.lab.stream().clone_htod(input);
    let mut arrays = inputs.iter().map(upload).collect::<Result<Vec<_>, _>>()?;
    t.observe(|lab| answer(lab, &mut arrays))?;
    for (index, (array, input)) in arrays.iter().zip(&inputs).enumerate() {
        t.expect(format!("arrays[{index}]"), array, stepped(input, 3))?;
    }
    t.made_by("step", 3 * lengths.iter().sum::<usize>())?;
    t.budget(Cost::InARow, 3)
}

type OnTwoStreams =
    fn(&Lab, &[Arc<CudaStream>; 2], &mut CudaSlice<f32>, &mut CudaSlice<f32>) -> Result<()>;

pub fn missing_wait(t: &mut Trial, answer: OnTwoStreams) -> Result<()> {
    let context = t.lab.context();
    // SAFETY: `observe` waits for the whole device before and after the answer.
    unsafe { context.disable_event_tracking() };
    let streams = [context.new_stream()?, context.new_stream()?];
    for n in [1000, 33, 1] {
        let (mut x, mut y) = (t.random::<f32>(n)?, t.random::<f32>(n)?);
        t.observe(|lab| {
            keep_busy(&streams[0])?;
            answer(lab, &streams, &mut x.dev, &mut y.dev)
        })?;
        let (new_x, new_y) = (stepped(&x, 1), stepped(&y, 1));
        t.expect("y", &y, (0..n).map(|i| new_y[i] + new_x[i]))?;
        t.expect("x", &x, new_x)?;
        t.made_by("step", 2 * n)?;
        t.made_by("axpy", n)?;
        t.budget(Cost::InARow, 2)?;
    }
    Ok(())
}
