//! Wrong on purpose: a block of 5000 threads. The launch is refused, and no harm is done.
//!
//! `cargo run -p ch01-errors -- sync-error`

use anyhow::Result;
use common::Lab;
use cudarc::driver::sys::CUresult::CUDA_ERROR_INVALID_VALUE;

use crate::attempt::{Attempt, increment};

const TOO_MANY: usize = 5000;
const FEW_ENOUGH: usize = 256;

pub fn run(lab: &mut Lab) -> Result<()> {
    let stream = lab.stream();
    let mut a_dev = stream.clone_htod(&[1; TOO_MANY])?;

    // Only the launch reports this error. A program that looked only at the wait would miss it.
    let refused = Attempt { launch: CUDA_ERROR_INVALID_VALUE, ..Attempt::SUCCESS };
    lab.check_eq("the oversized block", increment(lab, &mut a_dev)?, refused);
    lab.check_all("after the refusal", &stream.clone_dtoh(&a_dev)?, [1; TOO_MANY]);

    let retry = increment(lab, &mut a_dev.slice_mut(..FEW_ENOUGH))?;
    lab.check_eq("the valid block", retry, Attempt::SUCCESS);
    let expected = (0..TOO_MANY).map(|i| if i < FEW_ENOUGH { 4 } else { 1 });
    lab.check_all("after the valid block", &stream.clone_dtoh(&a_dev)?, expected);
    Ok(())
}
