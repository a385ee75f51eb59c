//! The Rust compiler cannot see a kernel's parameters, so a launch is `unsafe`. A function that
//! owns the argument list, and checks what the kernel assumes, is safe to call from anywhere.
//!
//! `cargo run -p ch01-increment -- explicit-interface`

use std::sync::Arc;

use anyhow::{Result, ensure};
use common::{Kernel, Lab, cover};
use cudarc::driver::{CudaStream, CudaViewMut};
use kernels::ch01::INCREMENT;

use crate::multidim::{BLOCK, RAGGED};
use crate::trial::{self, B};

/// The two-dimensional increment, behind a typed interface.
struct Increment {
    kernel: Kernel,
    stream: Arc<CudaStream>,
}

impl Increment {
    fn load(lab: &Lab) -> Result<Self> {
        Ok(Self { kernel: lab.kernel(INCREMENT, "increment_multidim")?, stream: lab.stream() })
    }

    /// Adds `b` to the first `ny` rows of `nx` elements.
    fn apply(&self, a: &mut CudaViewMut<i32>, (nx, ny): (usize, usize), b: i32) -> Result<()> {
        let fits = nx.checked_mul(ny).is_some_and(|n| n <= a.len());
        ensure!(fits, "a buffer of {} elements cannot hold {nx} x {ny}", a.len());

        let launch = self.kernel.on(&self.stream).arg(a).arg(&nx).arg(&ny).arg(&b);
        // SAFETY: the types come from this function's signature, and the length was just checked.
        unsafe { launch.launch(cover((nx, ny), BLOCK)) }
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let increment = Increment::load(lab)?;
    for (nx, ny) in [trial::extent(lab)?, RAGGED] {
        trial::check(lab, format!("{nx} x {ny}"), nx * ny, |a| increment.apply(a, (nx, ny), B))?;
    }

    let mut short_dev = lab.stream().alloc_zeros::<i32>(RAGGED.0 * RAGGED.1 - 1)?;
    let outcome = increment.apply(&mut short_dev.as_view_mut(), RAGGED, B);
    lab.check("a buffer one element short is refused", outcome.is_err());
    if let Err(refusal) = outcome {
        println!("refused: {refusal}");
    }
    Ok(())
}
