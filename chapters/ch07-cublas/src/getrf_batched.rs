//! Factors several small matrices as PA = LU in one call, through a device array of pointers.
//!
//! `cargo run -p ch07-cublas -- getrf-batched`

use std::sync::Arc;

use algorithms::dense::HostMatrix;
use anyhow::{Result, ensure};
use common::{Lab, Tolerance};
use cudarc::cublas::{CudaBlas, sys};
use cudarc::driver::{CudaStream, DevicePtr, DevicePtrMut};

const TOLERANCE: Tolerance = Tolerance::Relative(1e-6);

/// One factored matrix.
struct Lu {
    /// U on and above the diagonal, and L below it. L's diagonal of ones is not stored.
    packed: HostMatrix<f32>,
    /// Row i was swapped with row `pivots[i]`, counted from 1.
    pivots: Vec<i32>,
    /// 0, or the place of the first zero on U's diagonal, counted from 1.
    info: i32,
}

impl Lu {
    /// Multiplies L by U and undoes the swaps, which gives the original matrix.
    fn rebuild(&self) -> HostMatrix<f32> {
        let shape = self.packed.shape();
        let below = |i, j| if i > j { self.packed[[i, j]] } else { f32::from(i == j) };
        let above = |i, j| if i <= j { self.packed[[i, j]] } else { 0.0 };
        let (l, u) = (HostMatrix::from_fn(shape, below), HostMatrix::from_fn(shape, above));
        let mut rows: Vec<usize> = (0..shape[0]).collect();
        for (row, &pivot) in self.pivots.iter().enumerate().rev() {
            rows.swap(row, pivot as usize - 1);
        }
        HostMatrix::from_fn(shape, |i, j| l.product_at(&u, [rows[i], j]) as f32)
    }
}

/// Factors `matrices`, which must all be n × n.
fn getrf_batched(
    stream: &Arc<CudaStream>,
    n: usize,
    matrices: &[HostMatrix<f32>],
) -> Result<Vec<Lu>> {
    ensure!(matrices.iter().all(|a| a.shape() == [n, n]), "every matrix must be {n} x {n}");
    let blas = CudaBlas::new(stream.clone())?;
    let matrices_dev = matrices.iter().map(|a| a.to_device(stream)).collect::<Result<Vec<_>>>()?;
    let mut pivots_dev = stream.alloc_zeros::<i32>(n * matrices.len())?;
    let mut infos_dev = stream.clone_htod(&vec![-1; matrices.len()])?;

    // The device follows these pointers, so the list of them must be on the device too.
    let addresses: Vec<_> =
        matrices_dev.iter().map(|a| a.elements().device_ptr(stream).0).collect();
    let addresses_dev = stream.clone_htod(&addresses)?;

    let list = addresses_dev.device_ptr(stream).0 as *const *mut f32;
    let pivots = pivots_dev.device_ptr_mut(stream).0 as *mut i32;
    let infos = infos_dev.device_ptr_mut(stream).0 as *mut i32;
    let (order, count) = (n.try_into()?, matrices.len().try_into()?);
    // SAFETY: there are `count` matrices of this order, with room for their pivots and infos.
    // Only this stream uses the buffers, so cudarc's guards need not be kept.
    unsafe { sys::cublasSgetrfBatched(*blas.handle(), order, list, order, pivots, infos, count) }
        .result()?;

    let (pivots, infos) = (stream.clone_dtoh(&pivots_dev)?, stream.clone_dtoh(&infos_dev)?);
    let results = matrices_dev.iter().zip(pivots.chunks(n)).zip(infos);
    results
        .map(|((a, pivots), info)| Ok(Lu { packed: a.to_host()?, pivots: pivots.to_vec(), info }))
        .collect()
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cublas")?;
    let scaled = |k: f32| HostMatrix::from_rows([[6.0 * k, 3.0 * k], [4.0 * k, 3.0 * k]]);
    let needs_a_swap = HostMatrix::from_rows([[1.0, 2.0], [3.0, 4.0]]);
    let singular = HostMatrix::from_rows([[4.0, 2.0], [2.0, 1.0]]);
    let matrices = [scaled(1.0), scaled(2.0), scaled(3.0), needs_a_swap, singular];
    let pivots_and_infos = [([1, 2], 0), ([1, 2], 0), ([1, 2], 0), ([2, 2], 0), ([1, 2], 2)];

    let factored = getrf_batched(&lab.stream(), 2, &matrices)?;
    for (index, (lu, (pivots, info))) in factored.iter().zip(pivots_and_infos).enumerate() {
        println!("matrix {index}: pivots {:?}, info {}\n{}", lu.pivots, lu.info, lu.packed);
        lab.check_eq(format!("info {index}"), lu.info, info);
        lab.check_all(format!("pivots {index}"), &lu.pivots, pivots);
        if lu.pivots == pivots {
            let (rebuilt, original) = (lu.rebuild(), matrices[index].elements());
            lab.check_all_close(format!("matrix {index}"), rebuilt.elements(), original, TOLERANCE);
        }
    }
    for (lu, k) in factored.iter().zip([1.0, 2.0, 3.0]) {
        let expected = HostMatrix::from_rows([[6.0 * k, 3.0 * k], [2.0 / 3.0, k]]);
        let what = format!("L and U for k = {k}");
        lab.check_all_close(what, lu.packed.elements(), expected.elements(), TOLERANCE);
    }
    Ok(())
}
