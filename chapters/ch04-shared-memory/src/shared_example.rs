//! Reverses an array in place through shared memory, whose size is set in three ways.
//!
//! `cargo run -p ch04-shared-memory -- shared-example`

use anyhow::Result;
use common::{Lab, Sizes, Table, shape};
use cudarc::driver::LaunchConfig;
use kernels::ch04::SHARED_EXAMPLE;

/// The length of the static kernel's array.
const CAPACITY: usize = 64;

/// A length that is more than the block, and no multiple of it.
const LONG: usize = 1009;

/// One block, with dynamic shared memory for so many `f32`s.
fn block(threads: usize, floats: usize) -> LaunchConfig {
    LaunchConfig { shared_mem_bytes: (floats * size_of::<f32>()) as u32, ..shape(1, threads) }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let n = lab.size(Sizes { gpu: CAPACITY, emulator: CAPACITY, max: CAPACITY })?;
    let stream = lab.stream();

    let mut table = Table::new(["kernel", "threads", "dynamic bytes", "result"]);
    for (name, length, config) in [
        ("reverse_static", n, block(n, 0)),
        ("reverse_dynamic", n, block(n, n)),
        ("reverse_any_length", n, block(n, n)),
        ("reverse_any_length", LONG, block(n, LONG)),
    ] {
        let kernel = lab.kernel(SHARED_EXAMPLE, name)?;
        let a: Vec<f32> = (1..=length).map(|k| k as f32).collect();
        let mut a_dev = stream.clone_htod(&a)?;

        let mut launch = kernel.on(&stream).arg(&mut a_dev);
        if name == "reverse_any_length" {
            launch = launch.arg(&length);
        }
        // SAFETY: each kernel touches `length` elements, and has shared memory for that many.
        unsafe { launch.launch(config) }?;
        let reversed = stream.clone_dtoh(&a_dev)?;

        let ends = format!("{} ... {}", reversed[0], reversed[length - 1]);
        table.row([name, &n.to_string(), &config.shared_mem_bytes.to_string(), &ends]);
        lab.check_all(format!("{name}, {length} elements"), &reversed, a.iter().rev());
    }
    println!("{table}");
    Ok(())
}
