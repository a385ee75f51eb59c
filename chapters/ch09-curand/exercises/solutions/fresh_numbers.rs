//! A generator is a place in a sequence, and a new one with the same seed starts at the same place.
//! One generator that carries on gives fresh numbers, and the run can still be repeated from its
//! seed. It also saves the set-up, which costs far more than a batch.

use anyhow::Result;
use common::Lab;
use cudarc::curand::CudaRng;

pub fn fresh_numbers(lab: &Lab, seed: u64, n: usize, batches: usize) -> Result<Vec<f32>> {
    let stream = lab.stream();
    let (mut batch_dev, mut numbers) = (stream.alloc_zeros::<f32>(n)?, Vec::new());
    let generator = CudaRng::new(seed, stream.clone())?;
    for _ in 0..batches {
        generator.fill_with_uniform(&mut batch_dev)?;
        numbers.extend(stream.clone_dtoh(&batch_dev)?);
    }
    Ok(numbers)
}
