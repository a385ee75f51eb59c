//! An inclusive scan in four versions, beside CUB's.
//!
//! `cargo run --release -p ch17-scan-and-sort -- scan`

use std::sync::Arc;

use anyhow::{Result, ensure};
use common::{Bytes, Comparison, Kernel, Lab, Module, Role, Sizes, shape};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::ch17::SCAN;
use rand::distr::StandardUniform;
use tensors::random;

use crate::cub::Cub;

/// The kernels' constants of the same names.
const BLOCK: usize = 256;
const TILE: usize = 16384;
const LINE: usize = 128 / size_of::<u64>();

/// How a tile learns the sum of the tiles before it.
#[derive(Clone, Copy)]
pub enum Method {
    ScanThenAdd,
    SumThenScan,
    Chained,
    LookingBack,
}

/// The kernels and the scratch memory of all four scans.
pub struct Scan {
    scan_tiles: Kernel,
    scan_totals: Kernel,
    add_offsets: Kernel,
    sum_tiles: Kernel,
    scan_from_offsets: Kernel,
    scan_chained: Kernel,
    scan_looking_back: Kernel,
    totals: CudaSlice<u32>,
    board: CudaSlice<u64>,
}

impl Scan {
    /// Makes room to scan up to `capacity` elements.
    pub fn new(stream: &Arc<CudaStream>, capacity: usize) -> Result<Self> {
        let (module, tiles) = (Module::load(stream.context(), SCAN)?, capacity.div_ceil(TILE));
        Ok(Self {
            scan_tiles: module.kernel("scan_tiles")?,
            scan_totals: module.kernel("scan_totals")?,
            add_offsets: module.kernel("add_offsets")?,
            sum_tiles: module.kernel("sum_tiles")?,
            scan_from_offsets: module.kernel("scan_from_offsets")?,
            scan_chained: module.kernel("scan_chained")?,
            scan_looking_back: module.kernel("scan_looking_back")?,
            totals: stream.alloc_zeros(tiles)?,
            board: stream.alloc_zeros((1 + tiles) * LINE)?,
        })
    }

    /// Queues the running sums of the first `n` of `input` into `output`. They wrap round at 2³².
    pub fn queue(
        &mut self,
        method: Method,
        n: usize,
        input: &CudaSlice<u32>,
        output: &mut CudaSlice<u32>,
    ) -> Result<()> {
        let (stream, tiles) = (input.stream(), n.div_ceil(TILE));
        let room = input.len().min(output.len()).min(self.totals.len() * TILE);
        ensure!((1..=room).contains(&n), "this scan takes 1 to {room} elements, and not {n}");
        let (totals, all, one) = (&mut self.totals, shape(tiles, BLOCK), shape(1, BLOCK));

        match method {
            // SAFETY: both arrays have `n` elements, and each tile has a total.
            Method::ScanThenAdd => unsafe {
                let launch = self.scan_tiles.on(stream).arg(input).arg(&mut *output);
                launch.arg(&n).arg(&mut *totals).launch(all)?;
                self.scan_totals.on(stream).arg(&mut *totals).arg(&tiles).launch(one)?;
                self.add_offsets.on(stream).arg(output).arg(&n).arg(&*totals).launch(all)
            },
            // SAFETY: the same.
            Method::SumThenScan => unsafe {
                self.sum_tiles.on(stream).arg(input).arg(&n).arg(&mut *totals).launch(all)?;
                self.scan_totals.on(stream).arg(&mut *totals).arg(&tiles).launch(one)?;
                let launch = self.scan_from_offsets.on(stream).arg(input).arg(output);
                launch.arg(&n).arg(&*totals).launch(all)
            },
            Method::Chained | Method::LookingBack => {
                let kernel = match method {
                    Method::Chained => &self.scan_chained,
                    _ => &self.scan_looking_back,
                };
                let mut board = self.board.slice_mut(..(1 + tiles) * LINE);
                stream.memset_zeros(&mut board)?;
                let launch = kernel.on(stream).arg(input).arg(output).arg(&n).arg(&mut board);
                // SAFETY: both arrays have `n` elements, and the board is clear and long enough.
                unsafe { launch.launch(all) }
            }
        }
    }
}

/// The reference.
fn running_sums(values: &[u32]) -> impl Iterator<Item = u32> {
    values.iter().scan(0, |sum, &value| {
        *sum = value.wrapping_add(*sum);
        Some(*sum)
    })
}

const PEER: (&str, &str) = ("CUB DeviceScan", "scan");

const VERSIONS: [(Role, &str, Method); 4] = [
    (Role::First, "scan, then add", Method::ScanThenAdd),
    (Role::Step, "sum, then scan", Method::SumThenScan),
    (Role::Step, "one pass, chained", Method::Chained),
    (Role::Tuned, "one pass, looking back", Method::LookingBack),
];

/// Runs `scan` into zeros, which random sums are not, and checks it. `host` is room for a copy.
fn check(
    lab: &mut Lab,
    name: &str,
    (values, host): (&[u32], &mut [u32]),
    scan: impl FnOnce(&mut CudaSlice<u32>) -> Result<()>,
) -> Result<CudaSlice<u32>> {
    let mut output = lab.stream().alloc_zeros(values.len())?;
    scan(&mut output)?;
    lab.stream().memcpy_dtoh(&output, host)?;
    lab.check_all(format!("{name}, {} elements", values.len()), host, running_sums(values));
    Ok(output)
}

/// Lengths around a tile's, and tiles whose total is 0, which must not pass for no news.
fn check_edges(lab: &mut Lab, scan: &mut Scan) -> Result<()> {
    let ragged = [1, TILE - 1, TILE + 1].map(|n| random(n, StandardUniform));
    for values in ragged.into_iter().chain([vec![1 << 31; 2 * TILE + 3]]) {
        let (input, mut host) = (lab.stream().clone_htod(&values)?, values.clone());
        let n = values.len();
        for (_, name, method) in VERSIONS {
            check(lab, name, (&values, &mut host), |output| scan.queue(method, n, &input, output))?;
        }
        // Only the longest inputs have more totals than fit in a tile, so the values stand in.
        check(lab, "scan_totals", (&values, &mut host), |output| {
            let stream = input.stream();
            stream.memcpy_dtod(&input, output)?;
            // SAFETY: the kernel scans the `n` elements of `output` in place.
            unsafe { scan.scan_totals.on(stream).arg(output).arg(&n).launch(shape(1, BLOCK)) }
        })?;
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    // The edge cases add a few tiles.
    lab.needs(|n| Bytes { host: 8 * n + 64 * TILE, device: 13 * n + 64 * TILE });
    let n = lab.size(Sizes { gpu: 1 << 28, emulator: 1 << 17, max: 1 << 29 })?;
    let (values, mut host) = (random(n, StandardUniform), vec![0; n]);
    let input = lab.stream().clone_htod(&values)?;
    let mut scan = Scan::new(&lab.stream(), n.max(3 * TILE))?;
    let mut comparison = Comparison::default();
    let mut cub = Cub::load(lab, &mut comparison, PEER, n)?;

    for (role, name, method) in VERSIONS {
        let mut ours = |output: &mut _| scan.queue(method, n, &input, output);
        let mut output = check(lab, name, (&values, &mut host), &mut ours)?;
        let Some(cub) = cub.as_mut().filter(|_| role == Role::Tuned) else {
            comparison.time(lab, role, name, || ours(&mut output))?;
            continue;
        };
        // SAFETY: both buffers have `n` 32-bit integers.
        let mut peer = |output: &mut _| unsafe { cub.queue(&input, output) };
        let mut peer_output = check(lab, PEER.0, (&values, &mut host), &mut peer)?;
        comparison.time_in_turn(
            lab,
            (name, || ours(&mut output)),
            (PEER.0, || peer(&mut peer_output)),
        )?;
    }
    println!("{n} u32");
    comparison.report(lab, Some(2 * input.num_bytes()))?;
    check_edges(lab, &mut scan)
}
