//! Splits the two-dimensional increment into the three phases that a profiler shows.
//!
//! `cargo run -p ch03-measuring -- profile-multidim`

use std::iter::zip;

use anyhow::Result;
use common::Tolerance::Absolute;
use common::{Lab, Sizes, Table, cell, cover};
use kernels::ch01::INCREMENT;

use crate::events::{ms_heading, timestamp};

const BLOCK: (usize, usize) = (32, 8);
const MIB: f64 = (1 << 20) as f64;

/// Adds 3 to rows of `nx` elements, and gives the time of each phase.
fn profile(lab: &mut Lab, a: &[i32], nx: usize) -> Result<Table> {
    let (stream, ny) = (lab.stream(), a.len() / nx);
    let kernel = lab.kernel(INCREMENT, "increment_multidim")?;
    let mut a_dev = stream.alloc_zeros::<i32>(a.len())?;
    let mut results = vec![-1; a.len()];

    let start = timestamp(&stream)?;
    stream.memcpy_htod(a, &mut a_dev)?;
    let uploaded = timestamp(&stream)?;
    let launch = kernel.on(&stream).arg(&mut a_dev).arg(&nx).arg(&ny).arg(&3);
    // SAFETY: `a_dev` has `nx * ny` elements, and the spare threads do nothing.
    unsafe { launch.launch(cover((nx, ny), BLOCK)) }?;
    let computed = timestamp(&stream)?;
    stream.memcpy_dtoh(&a_dev, &mut results)?;
    let end = timestamp(&stream)?;
    lab.check_all(format!("{nx} x {ny}"), &results, a.iter().map(|a| a + 3));

    let mib = Some(a_dev.num_bytes() as f64 / MIB);
    let phases = [("upload", mib), ("kernel", None), ("download", mib)];
    let (total, mut sum) = (f64::from(start.elapsed_ms(&end)?), 0.0);
    let mut table = Table::new(["phase", "MiB copied", ms_heading(lab), "share"]);
    for ((phase, mib), events) in zip(phases, [start, uploaded, computed, end].windows(2)) {
        let ms = f64::from(events[0].elapsed_ms(&events[1])?);
        table.row([phase, &cell(mib, 2), &cell(ms, 3), &format!("{:.0}%", 100.0 * ms / total)]);
        sum += ms;
    }
    lab.check_close("the sum of the phases, in ms", sum, total, Absolute(0.01));
    Ok(table)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let nx = lab.size(Sizes { gpu: 1024, emulator: 1024, max: 1 << 13 })?;

    // A ragged ramp tests the indexing, and takes the cost of the first launch.
    profile(lab, &Vec::from_iter(0..33 * 9), 33)?;
    println!("{}", profile(lab, &vec![1; nx * nx.div_ceil(2)], nx)?);
    Ok(())
}
