//! Splits the two-dimensional increment into the three phases that a profiler shows.
//!
//! `cargo run -p ch03-measuring -- profile-multidim`

use std::iter::zip;

use anyhow::Result;
use common::{Bytes, Lab, Mark, Sizes, Table, cell, cover};
use cudarc::driver::CudaEvent;
use kernels::ch01::INCREMENT;

use crate::events::{ms_heading, timestamp};

const SIZES: Sizes = Sizes { gpu: 1024, emulator: 1024, max: 1 << 13 };
const BLOCK: (usize, usize) = (32, 8);
const MIB: f64 = (1 << 20) as f64;

/// What the default size moves each way.
const BOOK_MIB: f64 = 2.0;

const B: i32 = 3;

/// What the results hold until the download reaches them.
const UNTOUCHED: i32 = -1;

/// The MiB that went up and came down, as the results themselves tell. The device starts with
/// zeros and the input is positive, so only an element that was uploaded can exceed `B`.
fn mib_moved(results: &[i32]) -> [f64; 2] {
    let up = results.iter().filter(|&&result| result > B).count();
    let down = results.iter().filter(|&&result| result != UNTOUCHED).count();
    [up, down].map(|elements| (elements * size_of::<i32>()) as f64 / MIB)
}

/// Adds `B` to rows of `nx` positive elements. Gives the phases, and the MiB moved each way.
fn profile(lab: &mut Lab, a: &[i32], nx: usize) -> Result<(Table, [f64; 2])> {
    let (stream, ny) = (lab.stream(), a.len() / nx);
    let kernel = lab.kernel(INCREMENT, "increment_multidim")?;
    let mut a_dev = stream.alloc_zeros::<i32>(a.len())?;
    let mut results = vec![UNTOUCHED; a.len()];

    // The mark lets the emulator say what was queued between two events.
    let stamp = || -> Result<(CudaEvent, Mark)> { Ok((timestamp(&stream)?, lab.mark()?)) };
    let start = stamp()?;
    stream.memcpy_htod(a, &mut a_dev)?;
    let uploaded = stamp()?;
    let launch = kernel.on(&stream).arg(&mut a_dev).arg(&nx).arg(&ny).arg(&B);
    // SAFETY: `a_dev` has `nx * ny` elements, and the spare threads do nothing.
    unsafe { launch.launch(cover((nx, ny), BLOCK)) }?;
    let computed = stamp()?;
    stream.memcpy_dtoh(&a_dev, &mut results)?;
    let end = stamp()?;
    lab.check_all(format!("{nx} x {ny}"), &results, a.iter().map(|a| a + B));

    let [up, down] = mib_moved(&results);
    let phases = [
        ("upload", Some(up), "copy from host to device"),
        ("kernel", None, kernel.name()),
        ("download", Some(down), "copy from device to host"),
    ];
    let total = f64::from(start.0.elapsed_ms(&end.0)?);
    let mut table = Table::new(["phase", "MiB copied", ms_heading(lab), "share"]);
    let stamps = [start, uploaded, computed, end];
    for ((phase, mib, work), [(start, from), (end, to)]) in zip(phases, stamps.array_windows()) {
        let ms = f64::from(start.elapsed_ms(end)?);
        table.row([phase, &cell(mib, 2), &cell(ms, 3), &format!("{:.0}%", 100.0 * ms / total)]);
        if let Some(timed) = lab.queued_between(*from, *to)? {
            lab.check_all(format!("the work timed as the {phase}"), &timed, [work.to_owned()]);
        }
    }
    Ok((table, [up, down]))
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|nx| Bytes { host: 4 * nx * nx, device: 2 * nx * nx });
    let nx = lab.size(SIZES)?;

    // A ragged ramp tests the indexing, and takes the cost of the first launch.
    profile(lab, &Vec::from_iter(1..=33 * 9), 33)?;

    let ones = vec![1; nx * nx.div_ceil(2)];
    let (table, moved) = profile(lab, &ones, nx)?;
    println!("{table}");
    let expected = if nx == SIZES.gpu { BOOK_MIB } else { size_of_val(&*ones) as f64 / MIB };
    lab.check_eq("the MiB up and down", moved, [expected; 2]);
    Ok(())
}
