//! C = A Bᵀ in bf16 with sums in `f32`. Each step adds one idea:
//!
//! - `wmma_direct` gives each warp one fragment of C, and loads straight from global memory.
//! - `mma_tiled` shares tiles within a block, and loads fragments from them with `ldmatrix`.
//! - `mma_swizzled` lays the tiles out so that those loads have no bank conflicts.
//! - `mma_with_tma` has the TMA bring the tiles.
//! - `wgmma_tiled` has the tensor cores read them.
//! - `wgmma_specialised` loads and multiplies at once, in different warps.
//! - `wgmma_persistent` keeps its blocks for tile after tile.
//! - The same kernel then takes its tiles in bands, for the sake of the cache.
//! - `wgmma_overlapped` writes one tile while it multiplies the next.
//!
//! `cargo run --release -p ch15-tensor-cores -- matmul-bf16`

use anyhow::Result;
use common::{Bytes, Comparison, Kernel, Lab, Role, Sizes, Table, require_multiple};
use cudarc::cublas::sys::cublasOperation_t::{CUBLAS_OP_N as AS_IS, CUBLAS_OP_T as TRANSPOSED};
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};
use cudarc::driver::CudaSlice;
use kernels::Source;
use kernels::ch15::{MMA, OVERLAPPED, PERSISTENT, SPECIALISED, TMA, WGMMA, WMMA};
use tensors::{Shape, bf16};

use crate::launches::{Factors, by_boxes, by_fragments, by_tiles, persistent, with_ring};
use crate::problem::{Problem, ROUNDING, ragged};

/// The rows of tiles in a band. The 128 tiles of a round are then a square of C, 2048 on a side.
const BAND: u32 = 16;

fn in_rows(kernel: &Kernel, factors: &Factors, c: &mut CudaSlice<bf16>) -> Result<()> {
    persistent(kernel, factors, c, 1, None)
}

fn in_bands(kernel: &Kernel, factors: &Factors, c: &mut CudaSlice<bf16>) -> Result<()> {
    persistent(kernel, factors, c, BAND, None)
}

/// cuBLAS reads a matrix by columns, so it sees the transpose of each of ours. We ask for Cᵀ = B Aᵀ.
fn with_cublas(blas: &CudaBlas, factors: &Factors, c: &mut CudaSlice<bf16>) -> Result<()> {
    let Shape { m, n, k } = factors.shape;
    let (m, n, k) = (m.try_into()?, n.try_into()?, k.try_into()?);
    let (transa, transb, alpha, beta) = (TRANSPOSED, AS_IS, bf16::ONE, bf16::ZERO);
    let config = GemmConfig { transa, transb, m: n, n: m, k, alpha, lda: k, ldb: k, beta, ldc: n };
    // SAFETY: the three matrices have these sizes.
    Ok(unsafe { blas.gemm(config, &factors.b, &factors.a, c) }?)
}

type Launcher = fn(&Kernel, &Factors, &mut CudaSlice<bf16>) -> Result<()>;

/// Each step's role, its file and kernel, what the table adds to that name, and how it is launched.
const STEPS: [(Role, Source, &str, &str, Launcher); 9] = [
    (Role::First, WMMA, "wmma_direct", "", by_fragments),
    (Role::Step, MMA, "mma_tiled", "", by_tiles),
    (Role::Step, MMA, "mma_swizzled", "", by_tiles),
    (Role::Step, TMA, "mma_with_tma", "", by_boxes),
    (Role::Step, WGMMA, "wgmma_tiled", "", by_boxes),
    (Role::Step, SPECIALISED, "wgmma_specialised", "", with_ring),
    (Role::Step, PERSISTENT, "wgmma_persistent", "", in_rows),
    (Role::Step, PERSISTENT, "wgmma_persistent", ", in bands", in_bands),
    (Role::Tuned, OVERLAPPED, "wgmma_overlapped", "", in_bands),
];

pub fn run(lab: &mut Lab) -> Result<()> {
    let odd = ragged(lab);
    let fixed = odd.m * (odd.n + odd.k);
    lab.needs(move |n| Bytes { host: 37 * n * n + 12 * fixed, device: 8 * n * n + 2 * fixed });
    let n = lab.size(Sizes { gpu: 4096, emulator: 256, max: 1 << 14 })?;
    require_multiple(n, 16)?; // `wmma` takes only whole fragments.
    // A GPU that is too old for the first step can run none, and then this skips the program.
    lab.module(WMMA)?;
    let plain = |shape| Problem::new(lab, shape, |sum, _| sum);
    let (square, ragged) = (plain(Shape { m: n, n, k: n })?, plain(odd)?);
    let (whole_fragments, factors) = (plain(Shape { m: 48, n: 80, k: 112 })?, &square.factors);

    let mut comparison = Comparison::of_operations(factors.shape.operations());
    let has_cublas = comparison.peer_needs("cuBLAS", lab.require_library("cublas"));
    let blas = has_cublas.map(|()| CudaBlas::new(lab.stream())).transpose()?;
    let mut peer = None;
    if let Some(blas) = &blas {
        let mut c = square.check(lab, "cuBLAS", ROUNDING, |c| with_cublas(blas, factors, c))?;
        peer = Some(("cuBLAS", move || with_cublas(blas, factors, &mut c)));
    }

    let mut counts = Table::new(["kernel", "bank conflicts", "KiB loaded"]);
    for (role, source, kernel, remark, launch) in STEPS {
        let name = &*format!("{kernel}{remark}");
        let Some(kernel) = lab.unless_skipped(name, lab.kernel(source, kernel))? else { continue };
        whole_fragments
            .check(lab, name, ROUNDING, |c| launch(&kernel, &whole_fragments.factors, c))?;
        // `wmma` takes only whole fragments.
        if role != Role::First {
            ragged.check(lab, name, ROUNDING, |c| launch(&kernel, &ragged.factors, c))?;
        }
        let mut c = square.check(lab, name, ROUNDING, |c| launch(&kernel, factors, c))?;
        if let Some(counters) = lab.counters()? {
            let kib_loaded = 32 * counters.global_load_sectors / 1024;
            counts.row([name, &counters.bank_conflicts().to_string(), &kib_loaded.to_string()]);
        }
        let work = || launch(&kernel, factors, &mut c);
        match peer.take_if(|_| role == Role::Tuned) {
            Some(peer) => comparison.time_in_turn(lab, (name, work), peer)?,
            None => comparison.time(lab, role, name, work)?,
        }
    }
    if let Some((name, work)) = peer {
        comparison.time(lab, Role::Peer, name, work)?;
    }
    println!("{} bf16", factors.shape);
    if lab.is_emulated() {
        println!("{counts}");
    }
    comparison.report(lab, None)
}
