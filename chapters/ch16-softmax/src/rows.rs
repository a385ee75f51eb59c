//! A thread, a warp or a block for each row, as the same elements are cut into ever longer rows.
//!
//! `cargo run --release -p ch16-softmax -- softmax-rows`

use anyhow::Result;
use common::{Bytes, Lab, Sizes, Table, cell};
use tensors::normal;

use crate::reference::{self, check_softmax, hard_logits};
use crate::softmax::{Softmax, Version};

const VERSIONS: [Version; 3] = [Version::Thread, Version::Warp, Version::Block];

/// Checks a version on the hard rows.
pub fn check_hard_rows(lab: &mut Lab, version: Version, columns: usize) -> Result<()> {
    let logits = hard_logits(columns);
    let got = Softmax::new(&lab.context(), version, columns)?.of(&lab.stream(), &logits)?;
    let what = format!("{}, hard rows of {columns}", version.name());
    check_softmax(lab, &what, &got, &reference::softmax(&logits, columns));
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 12 * n, device: 16 * n });
    let n = lab.size(Sizes { gpu: 1 << 25, emulator: 1 << 13, max: 1 << 28 })?;
    for columns in [40, 1, 1031] {
        for version in VERSIONS {
            check_hard_rows(lab, version, columns)?;
        }
    }

    let stream = lab.stream();
    let mut table = Table::new(["columns", "thread", "warp", "block"]);
    for columns in [4, 16, 64, 256, 1024, 4096, 16384].into_iter().filter(|&columns| columns <= n) {
        let logits = normal(2, n / columns * columns);
        let expected = reference::softmax(&logits, columns);
        let logits_dev = stream.clone_htod(&logits)?;
        let mut out_dev = stream.alloc_zeros(logits.len())?;

        let mut figures = vec![columns.to_string()];
        for version in VERSIONS {
            let softmax = Softmax::new(&lab.context(), version, columns)?;
            let what = format!("{}, rows of {columns}", version.name());
            check_softmax(lab, &what, &softmax.of(&stream, &logits)?, &expected);
            figures.push(match lab.counters()? {
                Some(counters) => cell(Some(counters.sectors() as f64 / logits.len() as f64), 2),
                None => {
                    let timing = lab.time(|| softmax.launch(&stream, &logits_dev, &mut out_dev))?;
                    cell(timing.gb_per_s(2 * logits_dev.num_bytes()), 0)
                }
            });
        }
        table.row(figures);
    }
    println!("{n} f32, in {}", lab.by_device("GB/s", "sectors for each element"));
    println!("{table}");
    Ok(())
}
