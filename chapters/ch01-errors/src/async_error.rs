//! Wrong on purpose: a kernel is given a null pointer. The launch succeeds, the wait fails, and so
//! does every call after it.
//!
//! `cargo run -p ch01-errors -- async-error`

use anyhow::Result;
use common::Lab;
use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::sys::CUresult::CUDA_ERROR_ILLEGAL_ADDRESS;

use crate::attempt::{Attempt, code, increment_at};

const N: usize = 256;
const NULL: CUdeviceptr = 0;

pub fn run(lab: &mut Lab) -> Result<()> {
    let stream = lab.stream();
    let bystander_dev = stream.clone_htod(&[1; N])?;

    // SAFETY: nothing is ever mapped at the null address, so the kernel faults and harms no data.
    let attempt = unsafe { increment_at(lab, NULL, N) }?;
    let faulted = Attempt { synchronize: CUDA_ERROR_ILLEGAL_ADDRESS, ..Attempt::SUCCESS };
    lab.check_eq("the kernel on a null pointer", attempt, faulted);

    // The error is sticky: the context is lost, along with memory that the kernel never touched.
    let download = code(stream.clone_dtoh(&bystander_dev));
    println!("an unrelated download: {download:?}");
    lab.check_eq("the next call", download, CUDA_ERROR_ILLEGAL_ADDRESS);

    // Freeing `bystander_dev` will fail too. cudarc notes that in the context, and does not panic.
    Ok(())
}
