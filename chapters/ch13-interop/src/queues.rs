//! A numbered queue is a CUDA stream, so loops, kernels and copies can line up on it together.
//!
//! `cargo run -p ch13-interop -- openacc-streams`

use anyhow::Result;
use common::Lab;

use crate::case::{A, Case, Loops};
use crate::cuda_work::saxpy;

pub fn run(lab: &mut Lab) -> Result<()> {
    let loops = Loops::new(lab)?;
    let (acc, queue) = (&loops.acc, loops.acc.queue(1)?);
    for case in Case::both(lab)? {
        let (mut x, mut y) = case.blank_arrays();
        let (mut x, mut y) = (acc.create(&mut x)?, acc.create(&mut y)?);

        // None of these three waits for the device.
        loops.start(&queue, case, &mut x, &mut y)?;
        saxpy(lab, &queue, A, &x, &mut y)?;
        let download = queue.start_update_host(&mut y)?;

        // The host is free to work here, on anything but y.
        download.wait()?;
        case.check(lab, &y);
    }

    lab.check("queue 1 is always the same stream", acc.queue(1)?.stream() == queue.stream());
    lab.check("queue 2 is another stream", acc.queue(2)?.stream() != queue.stream());
    Ok(())
}
