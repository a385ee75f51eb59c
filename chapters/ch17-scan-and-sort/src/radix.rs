//! The host's side of four radix sorts of floats. All give the order of `f32::total_cmp`.

use std::sync::Arc;

use anyhow::{Result, ensure};
use common::{Kernel, Module, cover, shape};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::ch17::{SORT_BITS, SORT_BYTES};

use crate::scan::Method::LookingBack;
use crate::scan::Scan;

/// The kernels' constants of the same names.
const DIGITS: usize = 256;
const PASSES: usize = 4;
const BLOCK: usize = DIGITS;
pub const TILE: usize = 8192;

/// How a pass is made.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Bits,
    Direct,
    Staged,
    OneSweep,
}

/// The kernels and the scratch memory of all four sorts.
pub struct Radix {
    mark_zeros: Kernel,
    split: Kernel,
    count_tiles: Kernel,
    scatter_directly: Kernel,
    scatter_staged: Kernel,
    count_digits: Kernel,
    scan_digits: Kernel,
    sweep: Kernel,
    scan: Scan,
    /// What a pass counts, and the scan of that. One sweep needs neither.
    counts: CudaSlice<u32>,
    ends: CudaSlice<u32>,
    /// For each pass, the place where each digit starts.
    starts: CudaSlice<u32>,
    board: CudaSlice<u32>,
    capacity: usize,
}

impl Radix {
    /// Makes room to sort up to `capacity` keys.
    pub fn new(stream: &Arc<CudaStream>, capacity: usize) -> Result<Self> {
        ensure!(capacity < 1 << 30, "{capacity} keys overflow the 30 bits of the board's counts");
        let bits = Module::load(stream.context(), SORT_BITS)?;
        let bytes = Module::load(stream.context(), SORT_BYTES)?;
        let counts = capacity.max(DIGITS);
        Ok(Self {
            mark_zeros: bits.kernel("mark_zeros")?,
            split: bits.kernel("split")?,
            count_tiles: bytes.kernel("count_tiles")?,
            scatter_directly: bytes.kernel("scatter_directly")?,
            scatter_staged: bytes.kernel("scatter_staged")?,
            count_digits: bytes.kernel("count_digits")?,
            scan_digits: bytes.kernel("scan_digits")?,
            sweep: bytes.kernel("sweep")?,
            scan: Scan::new(stream, counts)?,
            counts: stream.alloc_zeros(counts)?,
            ends: stream.alloc_zeros(counts)?,
            starts: stream.alloc_zeros(PASSES * DIGITS)?,
            board: stream.alloc_zeros((1 + capacity.div_ceil(TILE)) * DIGITS)?,
            capacity,
        })
    }

    /// Queues the sort of `input` into `output`. `spare` holds the keys after every other pass.
    pub fn sort(
        &mut self,
        method: Method,
        input: &CudaSlice<f32>,
        spare: &mut CudaSlice<f32>,
        output: &mut CudaSlice<f32>,
    ) -> Result<()> {
        let (n, capacity) = (input.len(), self.capacity);
        ensure!((1..=capacity).contains(&n), "this sort takes 1 to {capacity} keys, and not {n}");
        ensure!(spare.len() == n && output.len() == n, "all three arrays must have {n} keys");

        if method == Method::OneSweep {
            self.find_starts(input)?;
        }
        let mut make = |pass, from: &_, to: &mut _| match method {
            Method::Bits => self.pass_of_bits(pass, from, to),
            Method::Direct | Method::Staged => self.pass_of_bytes(method, pass, from, to),
            Method::OneSweep => self.pass_in_one_sweep(pass, from, to),
        };
        let passes = if method == Method::Bits { u32::BITS } else { PASSES as u32 };
        for pass in (0..passes).step_by(2) {
            make(pass, if pass == 0 { input } else { output }, spare)?;
            make(pass + 1, spare, output)?;
        }
        Ok(())
    }

    /// Marks the zeros, scans the marks, and splits.
    fn pass_of_bits(
        &mut self,
        bit: u32,
        from: &CudaSlice<f32>,
        to: &mut CudaSlice<f32>,
    ) -> Result<()> {
        let (stream, n, config) = (from.stream(), from.len() as u32, cover(from.len(), BLOCK));
        let launch = self.mark_zeros.on(stream).arg(from).arg(&n).arg(&bit);
        // SAFETY: there is room for a mark for each key.
        unsafe { launch.arg(&mut self.counts).launch(config) }?;

        self.scan.queue(LookingBack, from.len(), &self.counts, &mut self.ends)?;

        let launch = self.split.on(stream).arg(from).arg(&n).arg(&bit);
        // SAFETY: the scan is of these keys' marks, so every place is below `n`.
        unsafe { launch.arg(&self.ends).arg(to).launch(config) }
    }

    /// Counts each tile's digits, scans the counts, and scatters.
    fn pass_of_bytes(
        &mut self,
        method: Method,
        pass: u32,
        from: &CudaSlice<f32>,
        to: &mut CudaSlice<f32>,
    ) -> Result<()> {
        let (stream, n, tiles) = (from.stream(), from.len() as u32, from.len().div_ceil(TILE));
        let launch = self.count_tiles.on(stream).arg(from).arg(&n).arg(&pass);
        // SAFETY: there is room for a count for each digit and tile.
        unsafe { launch.arg(&mut self.counts).launch(shape(tiles, BLOCK)) }?;

        self.scan.queue(LookingBack, DIGITS * tiles, &self.counts, &mut self.ends)?;

        let scatter = match method {
            Method::Direct => &self.scatter_directly,
            _ => &self.scatter_staged,
        };
        let launch = scatter.on(stream).arg(from).arg(&n).arg(&pass);
        // SAFETY: the scan is of these keys' counts, so every key's place is below `n`.
        unsafe { launch.arg(&self.ends).arg(to).launch(shape(tiles, BLOCK)) }
    }

    /// Counts the digits of all four passes in one reading of the keys, and scans the counts.
    fn find_starts(&mut self, input: &CudaSlice<f32>) -> Result<()> {
        let (stream, n, tiles) = (input.stream(), input.len() as u32, input.len().div_ceil(TILE));
        let (resident, ..) = self.count_digits.resident_grid(BLOCK, 0)?.grid_dim;
        stream.memset_zeros(&mut self.starts)?;
        let launch = self.count_digits.on(stream).arg(input).arg(&n).arg(&mut self.starts);
        // SAFETY: there is a total for each pass and digit, and a buffer is aligned for quads.
        unsafe {
            launch.launch(shape(tiles.min(resident as usize), BLOCK))?;
            self.scan_digits.on(stream).arg(&mut self.starts).launch(shape(PASSES, BLOCK))
        }
    }

    /// Makes a whole pass in one launch, once the starts are found.
    fn pass_in_one_sweep(
        &mut self,
        pass: u32,
        from: &CudaSlice<f32>,
        to: &mut CudaSlice<f32>,
    ) -> Result<()> {
        let (stream, n, tiles) = (from.stream(), from.len() as u32, from.len().div_ceil(TILE));
        let mut board = self.board.slice_mut(..(1 + tiles) * DIGITS);
        stream.memset_zeros(&mut board)?;
        let launch = self.sweep.on(stream).arg(from).arg(&n).arg(&pass).arg(&self.starts);
        // SAFETY: the starts are those of these keys, and the board is clear and long enough.
        unsafe { launch.arg(&mut board).arg(to).launch(shape(tiles, BLOCK)) }
    }
}
