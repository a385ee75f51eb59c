//! One kernel compiled twice: free to use any number of registers, and under launch bounds.
//!
//! `cargo run -p ch05-kernel-resources -- spill`

use anyhow::Result;
use common::{Bytes, Lab, Sizes, Table, cell, cover};
use kernels::ch05::SPILL;

const WINDOW: usize = 96;
const BLOCK: usize = 256;

/// `__launch_bounds__(256, 4)` in PTX.
const BOUNDS: [&str; 2] = [".maxntid 256, 1, 1", ".minnctapersm 4"];

/// The sum of the window after element `i`, and how many of its values are above its mean.
fn reference(a: &[i32], i: usize) -> [i32; 2] {
    let window = (1..=WINDOW).map(|k| a[(i + k) % a.len()]);
    let sum = window.clone().sum();
    [sum, window.filter(|value| value * WINDOW as i32 > sum).count() as i32]
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 20 * n, device: 12 * n });
    let n = lab.size(Sizes { gpu: 1 << 20, emulator: 5000, max: 1 << 24 })?;
    let stream = lab.stream();
    let a: Vec<i32> = (1..=n).map(|i| (i * i % 1009) as i32).collect();
    let expected: Vec<_> = (0..n).map(|i| reference(&a, i)).collect();
    let (a_dev, length) = (stream.clone_htod(&a)?, u32::try_from(n)?);

    let mut table =
        Table::new(["kernel", "directives", "registers", "local bytes", "blocks per SM", "µs"]);
    for (name, bounds) in [("unbounded", &[][..]), ("bounded", &BOUNDS)] {
        let kernel = lab.kernel(SPILL, name)?;
        let mut out_dev = stream.alloc_zeros::<[i32; 2]>(n)?;
        let timing = lab.time(|| {
            let launch = kernel.on(&stream).arg(&a_dev).arg(&mut out_dev).arg(&length);
            // SAFETY: both arrays have `length` elements.
            unsafe { launch.launch(cover(n, BLOCK)) }
        })?;
        lab.check_all(name, &stream.clone_dtoh(&out_dev)?, &expected);

        let directives: Vec<_> =
            kernel.ptx().lines().filter(|line| line.starts_with(".m")).collect();
        lab.check_all(format!("the directives of {name}"), &directives, bounds);

        // The driver's assembler allots registers, so only a GPU has these figures.
        let blocks =
            kernel.occupancy_max_active_blocks_per_multiprocessor(BLOCK as u32, 0, None)?;
        let figures = [kernel.num_regs()?, kernel.local_size_bytes()?, blocks as i32];
        let [registers, local, blocks] =
            figures.map(|x| lab.by_device(x.to_string(), String::new()));
        let us = cell(timing.ms().map(|ms| 1e3 * ms), 1);
        table.row([name, &directives.join("  "), &registers, &local, &blocks, &us]);
    }
    println!("{table}");

    if !lab.is_emulated() {
        let (unbounded, bounded) = (lab.kernel(SPILL, "unbounded")?, lab.kernel(SPILL, "bounded")?);
        lab.check(
            "1024 threads share 65536 registers, so each has at most 64",
            bounded.num_regs()? <= 64,
        );
        lab.check("the bounded kernel spills", bounded.local_size_bytes()? > 0);
        lab.check_eq("the unbounded kernel's local bytes", unbounded.local_size_bytes()?, 0);
    }
    Ok(())
}
