//! Row sums at the speed of memory, beside the first kernel and CUB.
//!
//! `cargo run --release -p ch13-data-regions -- row-sums-tuned`

use anyhow::Result;
use common::Tolerance::Relative;
use common::{Bytes, Comparison, Kernel, Lab, Role, Sizes, shape};
use cudarc::driver::{CudaSlice, DevicePtr, DevicePtrMut};
use kernels::ch13::{ROW_SUMS, ROW_SUMS_TUNED};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::row_sums::{self, reference};

const SIZES: Sizes = Sizes { gpu: 1 << 14, emulator: 1 << 14, max: 1 << 14 };
const PEER: &str = "CUB DeviceSegmentedReduce";

/// Long rows, of which only every fourth starts at a multiple of 16 bytes.
const RAGGED: (usize, usize) = (9001, 5);

/// Queues the sums of the matrix's rows.
type RowSums<'a> = &'a dyn Fn(&mut CudaSlice<f32>) -> Result<()>;

/// Checks and times each version.
fn compare(lab: &mut Lab, (width, height): (usize, usize)) -> Result<Comparison> {
    let stream = lab.stream();
    let matrix: Vec<f32> = SmallRng::seed_from_u64(13).random_iter().take(width * height).collect();
    let expected: Vec<f32> = reference(&matrix, width).collect();
    let matrix_dev = stream.clone_htod(&matrix)?;

    let book = lab.kernel(ROW_SUMS, "row_sums")?;
    let tuned = lab.kernel(ROW_SUMS_TUNED, "row_sums")?;
    let launch = |kernel: &Kernel, block: usize, sums: &mut CudaSlice<f32>| {
        let launch = kernel.on(&stream).arg(&matrix_dev).arg(&width).arg(sums);
        // SAFETY: each block reads one whole row and writes one sum.
        unsafe { launch.launch(shape(height, block)) }
    };

    let mut comparison = Comparison::default();
    let cub = comparison.peer_shim(lab, PEER, include_str!("cub_row_sums.cu"), &[]);
    let mut trial = |role, name, row_sums: RowSums| -> Result<()> {
        let mut sums_dev = stream.clone_htod(&vec![f32::NAN; height])?;
        comparison.time(lab, role, name, || row_sums(&mut sums_dev))?;
        let (what, sums) = (format!("{name}, rows of {width}"), stream.clone_dtoh(&sums_dev)?);
        lab.check_all_close(what, &sums, &expected, Relative(1e-5));
        Ok(())
    };
    trial(Role::Book, "floats, 128 threads", &|sums| launch(&book, row_sums::BLOCK, sums))?;
    trial(Role::Step, "quads, 128 threads", &|sums| launch(&tuned, row_sums::BLOCK, sums))?;
    if let Some(cub) = cub {
        trial(Role::Peer, PEER, &|sums| {
            let (matrix, _reading) = matrix_dev.device_ptr(&stream);
            let (sums, _writing) = sums.device_ptr_mut(&stream);
            // SAFETY: these are the shim's four arguments, and the buffers have those sizes.
            unsafe { cub.call("row_sums", &[matrix, width as u64, height as u64, sums], &stream) }
        })?;
    }
    trial(Role::Tuned, "quads, 1024 threads", &|sums| launch(&tuned, 1024, sums))?;
    Ok(comparison)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let rows = lab.by_device(None, Some(8));
    let matrix_bytes = move |width| width * rows.unwrap_or(width) * size_of::<f32>();
    lab.needs(move |n| Bytes { host: matrix_bytes(n), device: matrix_bytes(n) });
    let width = lab.size(SIZES)?;
    let height = rows.unwrap_or(width);
    compare(lab, RAGGED)?;
    println!("{height} rows of {width} f32");
    compare(lab, (width, height))?.report(lab, Some((width + 1) * height * size_of::<f32>()))
}
