//! Two sorted arrays into one, in three versions.
//!
//! `cargo run --release -p ch17-scan-and-sort -- merge`

use anyhow::{Result, ensure};
use common::{Bytes, Comparison, Kernel, Lab, Role, Sizes, shape};
use cudarc::driver::CudaSlice;
use kernels::ch17::MERGE;
use rand::distr::StandardUniform;
use rayon::prelude::*;
use tensors::random;

/// The kernels' constants of the same names.
const BLOCK: usize = 256;
const RUN: usize = 15;
const TILE: usize = BLOCK * RUN;

/// Queues the merge of `a` and `b` into `output`, by a kernel whose blocks make `per_block` keys.
fn merge(
    (kernel, per_block): (&Kernel, usize),
    a: &CudaSlice<u32>,
    b: &CudaSlice<u32>,
    output: &mut CudaSlice<u32>,
) -> Result<()> {
    let (stream, n) = (a.stream(), output.len());
    assert_eq!(n, a.len() + b.len());
    ensure!(n < 1 << 31, "{n} keys are too many for a search with 32-bit indices");
    let (a_len, b_len) = (a.len() as u32, b.len() as u32);
    let launch = kernel.on(stream).arg(a).arg(&a_len).arg(b).arg(&b_len).arg(output);
    // SAFETY: the lengths are the arrays' own, the output has room for both, and both are sorted.
    unsafe { launch.launch(shape(n.div_ceil(per_block), BLOCK)) }
}

/// The reference.
fn on_host(a: &[u32], b: &[u32]) -> Vec<u32> {
    let mut keys = [a, b].concat();
    keys.par_sort();
    keys
}

/// Each version's role, its description, its kernel, and the keys that a block of it makes.
const VERSIONS: [(Role, &str, &str, usize); 3] = [
    (Role::First, "a search for each key", "merge_keys", BLOCK),
    (Role::Step, "a search for each run", "merge_runs", TILE),
    (Role::Tuned, "runs in shared memory", "merge_tiles", TILE),
];

/// Checks each version, and then times it.
fn compare(lab: &mut Lab, a: &[u32], b: &[u32]) -> Result<Comparison> {
    let (stream, module, expected) = (lab.stream(), lab.module(MERGE)?, on_host(a, b));
    let (a, b) = (stream.clone_htod(a)?, stream.clone_htod(b)?);
    let mut comparison = Comparison::default();
    for (role, name, kernel, per_block) in VERSIONS {
        let kernel = (&module.kernel(kernel)?, per_block);
        let mut host = vec![0xdead_beef; expected.len()];
        let mut output = stream.clone_htod(&host)?;
        merge(kernel, &a, &b, &mut output)?;
        stream.memcpy_dtoh(&output, &mut host)?;
        lab.check_all(format!("{name}, {} and {} keys", a.len(), b.len()), &host, &expected);
        comparison.time(lab, role, name, || merge(kernel, &a, &b, &mut output))?;
    }
    Ok(comparison)
}

fn sorted_keys(n: usize) -> Vec<u32> {
    let mut keys = random(n, StandardUniform);
    keys.par_sort_unstable();
    keys
}

/// Very different lengths, one array wholly before the other, and one key throughout.
fn check_edges(lab: &mut Lab) -> Result<()> {
    let (low, high) = (vec![0; TILE], vec![u32::MAX; 100]);
    let (one, many) = (sorted_keys(1), sorted_keys(TILE));
    for (a, b) in [(&one, &many), (&many, &one), (&low, &high), (&high, &low), (&high, &high)] {
        compare(lab, a, b)?;
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 13 * n, device: 8 * n });
    let n = lab.size_at_least(2, Sizes { gpu: 1 << 26, emulator: 50_001, max: 1 << 28 })?;
    let a_len = (n / 3).max(1);
    let b_len = n - a_len;
    println!("{a_len} and {b_len} u32");
    let comparison = compare(lab, &sorted_keys(a_len), &sorted_keys(b_len))?;
    comparison.report(lab, Some(2 * n * size_of::<u32>()))?;
    check_edges(lab)
}
