//! The 256 threads of a block, numbered t = 1 to 256, vote on t > offset as they pass a barrier.
//!
//! `cargo run -p ch04-shfl -- syncthreads`

use anyhow::Result;
use common::{Lab, Table, shape};
use cudarc::driver::DeviceRepr;
use kernels::ch04::SYNCTHREADS;

const THREADS: usize = 256;

/// The kernel's struct of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Tally {
    all: i32,
    any: i32,
    count: i32,
}

// SAFETY: `Tally` is plain data with C's layout.
unsafe impl DeviceRepr for Tally {}

/// Offsets at which all, most and none of the threads vote yes.
const CASES: [(i32, Tally); 3] = [
    (0, Tally { all: 1, any: 1, count: 256 }),
    (4, Tally { all: 0, any: 1, count: 252 }),
    (256, Tally { all: 0, any: 0, count: 0 }),
];

pub fn run(lab: &mut Lab) -> Result<()> {
    let stream = lab.stream();
    let kernel = lab.kernel(SYNCTHREADS, "block_vote")?;

    let mut table = Table::new(["offset", "and", "or", "count"]);
    for (offset, expected) in CASES {
        let mut tallies_dev =
            stream.clone_htod(&[Tally { all: -1, any: -1, count: -1 }; THREADS])?;
        // SAFETY: each thread writes its own tally.
        unsafe { kernel.on(&stream).arg(&offset).arg(&mut tallies_dev).launch(shape(1, THREADS)) }?;
        let tallies = stream.clone_dtoh(&tallies_dev)?;

        table.row([offset, tallies[0].all, tallies[0].any, tallies[0].count]);
        lab.check_all(format!("votes at offset {offset}"), &tallies, [expected; THREADS]);
    }
    println!("{table}");
    Ok(())
}
