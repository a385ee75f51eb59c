//! Times a kernel with two events, and shows what a host timer says instead.
//!
//! `cargo run -p ch03-measuring -- events`

use std::time::Instant;

use anyhow::Result;
use common::{Lab, Sizes, Table, cell, shape};
use cudarc::driver::sys::CUevent_flags::CU_EVENT_DEFAULT;
use cudarc::driver::{CudaEvent, CudaStream};
use kernels::ch01::INCREMENT;

/// How far the device's clock and the host's may disagree.
const SLACK_MS: f64 = 0.1;

/// An event that takes the time when `stream` reaches it. cudarc's default event takes none.
pub fn timestamp(stream: &CudaStream) -> Result<CudaEvent> {
    Ok(stream.record_event(Some(CU_EVENT_DEFAULT))?)
}

/// The heading of a column of times, which owns up if they are not a GPU's.
pub fn ms_heading(lab: &Lab) -> &'static str {
    lab.by_device("ms", "ms (emulator)")
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let n = lab.size(Sizes { gpu: 256, emulator: 256, max: 1024 })?;
    let stream = lab.stream();
    let kernel = lab.kernel(INCREMENT, "increment")?;

    let mut table =
        Table::new([ms_heading(lab), "host, launch", "events", "host, launch and wait"]);
    for (launch, a) in [("first launch", vec![1; n]), ("second launch", (0..n as i32).collect())] {
        let mut a_dev = stream.clone_htod(&a)?;
        stream.synchronize()?;

        let host_timer = Instant::now();
        let host_ms = || 1e3 * host_timer.elapsed().as_secs_f64();
        let start = timestamp(&stream)?;
        // SAFETY: there is exactly one thread for each element.
        unsafe { kernel.on(&stream).arg(&mut a_dev).arg(&3).launch(shape(1, n)) }?;
        let stop = timestamp(&stream)?;
        let queued = host_ms();
        stop.synchronize()?;
        let (finished, elapsed) = (host_ms(), f64::from(start.elapsed_ms(&stop)?));

        table.row([launch, &cell(queued, 3), &cell(elapsed, 3), &cell(finished, 3)]);
        lab.check_all(launch, &stream.clone_dtoh(&a_dev)?, a.iter().map(|a| a + 3));
        let claim = format!("the events' {elapsed} ms lie within the host's {finished} ms");
        lab.check(claim, (0.0..=finished + SLACK_MS).contains(&elapsed));
    }
    println!("{table}");
    Ok(())
}
