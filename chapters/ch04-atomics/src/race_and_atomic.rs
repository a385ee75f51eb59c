//! Every thread adds 1 to a counter: once with `+=`, which races on purpose, and once atomically.
//!
//! `cargo run -p ch04-atomics -- race-and-atomic`, and `race-and-atomic-shared`

use anyhow::Result;
use common::{Lab, Sizes, Table, Timing, cell, cover};
use kernels::ch04::ATOMICS;

const BLOCK: usize = 256;
const THREADS: usize = 256 * BLOCK;

/// The total that the kernel `name` reaches with `n` threads, and how long it takes.
fn count(lab: &Lab, name: &str, n: usize) -> Result<(usize, Timing)> {
    let stream = lab.stream();
    let kernel = lab.kernel(ATOMICS, name)?;
    let mut total_dev = stream.alloc_zeros::<u32>(1)?;

    let timing = lab.time(|| {
        stream.memset_zeros(&mut total_dev)?;
        // SAFETY: the kernel touches one word. A race leaves a wrong number there, and no worse.
        unsafe { kernel.on(&stream).arg(&mut total_dev).arg(&n).launch(cover(n, BLOCK)) }
    })?;
    Ok((stream.clone_dtoh(&total_dev)?[0] as usize, timing))
}

fn compare(lab: &mut Lab, atomic: &str, plain: &str) -> Result<()> {
    // A race needs two threads.
    let n = lab.size_at_least(2, Sizes { gpu: THREADS, emulator: THREADS, max: 1 << 28 })?;

    let (right, atomic_timing) = count(lab, atomic, n)?;
    lab.check_eq("the atomic count", right, n);
    lab.check_eq("findings in the atomic kernel", lab.findings()?.len(), 0);

    let (wrong, plain_timing) = count(lab, plain, n)?;
    lab.check(format!("the plain count, {wrong}, is from 1 to {}", n - 1), (1..n).contains(&wrong));

    let mut table = Table::new(["kernel", "threads", "count", "µs"]);
    for (name, total, timing) in [(plain, wrong, plain_timing), (atomic, right, atomic_timing)] {
        let microseconds = cell(timing.ms().map(|ms| 1e3 * ms), 1);
        table.row([name, &n.to_string(), &total.to_string(), &microseconds]);
    }
    println!("{table}");
    Ok(())
}

pub fn in_global_memory(lab: &mut Lab) -> Result<()> {
    compare(lab, "count_atomically", "count_plainly")
}

pub fn in_shared_memory(lab: &mut Lab) -> Result<()> {
    compare(lab, "count_shared_atomically", "count_shared_plainly")
}
