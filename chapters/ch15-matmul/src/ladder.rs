//! Seven kernels make the same product. Each gets more arithmetic out of a load, or waits less:
//!
//! - `matmul_naive` has a thread for each element of C.
//! - `matmul_coalesced` lays each warp along a row.
//! - `matmul_tiled` shares tiles of A and B among a block.
//! - `matmul_registers` gives each thread 8 × 8 elements.
//! - `matmul_wide` loads 16 bytes at a time.
//! - `matmul_buffered` fetches the next tiles while it multiplies these.
//! - `matmul_tuned` has larger tiles, asynchronous copies and a tile for each warp.
//!
//! `cargo run --release -p ch15-matmul -- matmul`

use anyhow::Result;
use common::{Counters, Lab, Table, cell};
use tensors::Shape;

use crate::problem::Problem;
use crate::steps::{Step, load_ladder};

const SECTOR_BYTES: u64 = 32;
/// A word from each bank.
const WAVEFRONT_BYTES: u64 = 128;
/// A multiplication and an addition in each lane.
const FLOP_PER_WARP_FMA: u64 = 64;

/// Whole tiles for every kernel, so that the counters are those of a large product.
const WHOLE: Shape = Shape { m: 128, n: 256, k: 64 };

/// FLOP for each byte of global memory and of shared memory, and multiply-adds for each load.
fn intensities(shape: Shape, counters: Counters) -> [Option<f64>; 3] {
    let loads = counters.global_load_requests + counters.shared_load_requests;
    [
        counters.global_load_sectors * SECTOR_BYTES,
        counters.shared_load_wavefronts * WAVEFRONT_BYTES,
        loads * FLOP_PER_WARP_FMA,
    ]
    .map(|amount| (amount > 0).then(|| shape.operations() as f64 / amount as f64))
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let stream = lab.stream();
    let whole = Problem::random(&stream, WHOLE)?;

    let mut table = Table::new(["kernel", "FLOP/global byte", "FLOP/shared byte", "FMAs/load"]);
    for matmul in load_ladder(lab)? {
        let Step { name, units: (n_unit, k_unit), .. } = matmul.step;
        let check = |lab: &mut Lab, problem: &Problem| {
            problem
                .check(lab, name, |c| matmul.launch(&stream, problem.shape, problem.factors(), c))
        };

        // The least shape that the kernel takes, and one that hangs over the tiles wherever it may.
        check(lab, &Problem::random(&stream, Shape { m: 1, n: n_unit, k: k_unit })?)?;
        let ragged = Shape { m: 131, n: 256 + 3 * n_unit, k: 64 + k_unit };
        check(lab, &Problem::with_infinity(&stream, ragged)?)?;
        check(lab, &whole)?;

        if let Some(counters) = lab.counters()? {
            lab.check_eq(format!("bank conflicts in {name}"), counters.bank_conflicts(), 0);
            let [global, shared, fmas] = intensities(WHOLE, counters);
            table.row([name, &cell(global, 2), &cell(shared, 2), &cell(fmas, 2)]);
        }
    }
    if lab.is_emulated() {
        println!("{WHOLE}\n{table}");
    } else {
        println!("Run this with --device emulator to see what each kernel loads.");
    }
    Ok(())
}
