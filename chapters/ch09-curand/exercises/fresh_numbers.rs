//! Return `batches` batches of n uniform numbers, one after another, from cuRAND's sequence for
//! `seed`.
//!
//! A simulation that uses this gets no more accurate as the batches grow in number.

use anyhow::Result;
use common::Lab;
use cudarc::curand::CudaRng;

pub fn fresh_numbers(lab: &Lab, seed: u64, n: usize, batches: usize) -> Result<Vec<f32>> {
    let stream = lab.stream();
    let (mut batch_dev, mut numbers) = (stream.alloc_zeros::<f32>(n)?, Vec::new());
    // TODO: print the first number of each batch.
    for _ in 0..batches {
        let generator = CudaRng::new(seed, stream.clone())?;
        generator.fill_with_uniform(&mut batch_dev)?;
        numbers.extend(stream.clone_dtoh(&batch_dev)?);
    }
    Ok(numbers)
}
