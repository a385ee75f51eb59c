//! A histogram of bytes in four versions, beside CUB's.
//!
//! `cargo run --release -p ch17-scan-and-sort -- histogram`

use anyhow::{Result, ensure};
use common::{Bytes, Comparison, Kernel, Lab, Role, Sizes, cover};
use cudarc::driver::{CudaSlice, LaunchConfig};
use kernels::ch17::HISTOGRAM;
use rand::distr::StandardUniform;
use rayon::prelude::*;
use tensors::random;

use crate::cub::Cub;

const BINS: usize = 256;
const BLOCK: usize = 1024;

/// Queues the count of each value of `bytes` into `bins`.
fn histogram(
    kernel: &Kernel,
    config: LaunchConfig,
    bytes: &CudaSlice<u8>,
    bins: &mut CudaSlice<u32>,
) -> Result<()> {
    let (stream, n) = (bytes.stream(), bytes.len());
    ensure!(u32::try_from(n).is_ok(), "{n} bytes could overflow a 32-bit count");
    assert_eq!(bins.len(), BINS);
    stream.memset_zeros(bins)?;
    // SAFETY: there are `n` bytes, which are aligned as every buffer is, and a bin for each value.
    unsafe { kernel.on(stream).arg(bytes).arg(&n).arg(bins).launch(config) }
}

/// The reference. It too counts privately first, with a core in the place of a block.
fn on_host(bytes: &[u8]) -> [u32; BINS] {
    let count = |chunk: &[u8]| {
        let mut own = [0; BINS];
        chunk.iter().for_each(|&byte| own[usize::from(byte)] += 1);
        own
    };
    let add = |a: [u32; BINS], b: [u32; BINS]| std::array::from_fn(|bin| a[bin] + b[bin]);
    bytes.par_chunks(1 << 20).map(count).reduce(|| [0; BINS], add)
}

const PEER: (&str, &str) = ("CUB DeviceHistogram", "histogram");

/// Each version's role, its description, and its kernel.
const VERSIONS: [(Role, &str, &str); 4] = [
    (Role::First, "a thread for each byte", "histogram_bytes"),
    (Role::Step, "a resident grid", "histogram_bytes"),
    (Role::Step, "16 bytes at a time", "histogram_chunks"),
    (Role::Tuned, "a column for each lane", "histogram_columns"),
];

/// The first version has a thread for each byte, and the others only the blocks that run at once.
fn grid(lab: &Lab, role: Role, kernel: &Kernel, n: usize) -> Result<LaunchConfig> {
    match role {
        Role::First => Ok(cover(n, BLOCK)),
        // The emulator's input is short, so two blocks stand for a GPU's hundreds.
        _ if lab.is_emulated() => Ok(cover(2 * BLOCK, BLOCK)),
        _ => kernel.resident_grid(BLOCK, 0),
    }
}

/// Runs `count` on bins that hold rubbish, and checks them.
fn check(
    lab: &mut Lab,
    name: &str,
    expected: &[u32],
    count: impl FnOnce(&mut CudaSlice<u32>) -> Result<()>,
) -> Result<CudaSlice<u32>> {
    let mut bins = lab.stream().clone_htod(&[u32::MAX; BINS])?;
    count(&mut bins)?;
    lab.check_all(name, &lab.stream().clone_dtoh(&bins)?, expected);
    Ok(bins)
}

/// Checks each version, and then times it.
fn compare(lab: &mut Lab, bytes: &[u8]) -> Result<Comparison> {
    let (n, expected, bytes) = (bytes.len(), on_host(bytes), lab.stream().clone_htod(bytes)?);
    let (module, mut comparison) = (lab.module(HISTOGRAM)?, Comparison::default());
    let mut cub = Cub::load(lab, &mut comparison, PEER, n)?;

    for (role, name, kernel) in VERSIONS {
        let kernel = module.kernel(kernel)?;
        let config = grid(lab, role, &kernel, n)?;
        let ours = |bins: &mut _| histogram(&kernel, config, &bytes, bins);
        let mut bins = check(lab, name, &expected, ours)?;
        let Some(cub) = cub.as_mut().filter(|_| role == Role::Tuned) else {
            comparison.time(lab, role, name, || ours(&mut bins))?;
            continue;
        };
        // SAFETY: the input is bytes, and there is a 32-bit bin for each value.
        let mut peer = |bins: &mut _| unsafe { cub.queue(&bytes, bins) };
        let mut peer_bins = check(lab, PEER.0, &expected, &mut peer)?;
        comparison.time_in_turn(
            lab,
            (name, || ours(&mut bins)),
            (PEER.0, || peer(&mut peer_bins)),
        )?;
    }
    Ok(comparison)
}

/// Lengths around a chunk's, and one value throughout.
fn check_edges(lab: &mut Lab) -> Result<()> {
    let module = lab.module(HISTOGRAM)?;
    let ragged = [1, 15, 16, 1031].map(|n| random(n, StandardUniform));
    for bytes in ragged.into_iter().chain([vec![u8::MAX; 5003]]) {
        let (n, bytes_dev) = (bytes.len(), lab.stream().clone_htod(&bytes)?);
        for (role, name, kernel) in VERSIONS {
            let kernel = module.kernel(kernel)?;
            let config = grid(lab, role, &kernel, n)?;
            check(lab, &format!("{name}, {n} bytes"), &on_host(&bytes), |bins| {
                histogram(&kernel, config, &bytes_dev, bins)
            })?;
        }
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 2 * n, device: 2 * n });
    let n = lab.size(Sizes { gpu: 1 << 30, emulator: 100_003, max: 1 << 30 })?;
    let uniform: Vec<u8> = random(n, StandardUniform);
    let four_values: Vec<u8> = uniform.par_iter().map(|byte| byte % 4).collect();

    // The metrics are those of the last report.
    for (what, bytes) in [("four values", four_values), ("all values", uniform)] {
        println!("{n} bytes of {what}");
        compare(lab, &bytes)?.report(lab, Some(n))?;
    }
    for kernel in ["histogram_chunks", "histogram_columns"] {
        let Some(counters) = lab.counters_of(kernel)?.pop() else { continue };
        let each =
            counters.shared_atomic_wavefronts as f64 / counters.shared_atomic_requests as f64;
        println!("{kernel}: {each:.1} wavefronts for each shared atomic");
    }
    check_edges(lab)
}
