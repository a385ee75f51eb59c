//! The program owns the device memory, and the library only runs loops on it.
//!
//! `cargo run -p ch13-interop -- cuda-main`, or `acc-malloc`, `cuf-main` or `cuda-map`

use anyhow::{Result, ensure};
use common::Lab;
use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaSlice, DevicePtrMut};

use crate::case::{A, Case, Loops, is_blank};

/// Fills x and y and adds them up. Raw addresses bypass the table, as under OpenACC's `deviceptr`.
///
/// # Safety
///
/// Each address must be that of `case.n` floats on the device, which nothing else is using.
unsafe fn compute_at(loops: &Loops, case: Case, x: CUdeviceptr, y: CUdeviceptr) -> Result<()> {
    let Loops { acc, fill, saxpy } = loops;
    // SAFETY: each loop stays within `case.n` elements.
    unsafe {
        acc.parallel_loop(fill, case.n, (x, case.x.first, case.x.step))?;
        acc.parallel_loop(fill, case.n, (y, case.y.first, case.y.step))?;
        Ok(acc.parallel_loop(saxpy, case.n, (A, x, y))?)
    }
}

/// `cuda-main`: cudarc allocates and copies.
pub fn raw_pointers(lab: &mut Lab) -> Result<()> {
    let (stream, loops) = (lab.stream(), Loops::new(lab)?);
    for case in Case::both(lab)? {
        let (x, y) = case.blank_arrays();
        let (mut x_dev, mut y_dev) = (stream.clone_htod(&x)?, stream.clone_htod(&y)?);
        let (x, y) = (x_dev.device_ptr_mut(&stream).0, y_dev.device_ptr_mut(&stream).0);
        // SAFETY: both buffers have `case.n` elements.
        unsafe { compute_at(&loops, case, x, y) }?;
        lab.check_eq("arrays in the table", loops.acc.present_count(), 0);
        case.check(lab, &stream.clone_dtoh(&y_dev)?);
    }
    Ok(())
}

/// `acc-malloc`: the library allocates and copies, still without its table.
pub fn allocations(lab: &mut Lab) -> Result<()> {
    let loops = Loops::new(lab)?;
    let acc = &loops.acc;
    for case in Case::both(lab)? {
        let (x, y) = (acc.allocate::<f32>(case.n)?, acc.allocate::<f32>(case.n)?);
        // SAFETY: both allocations have `case.n` elements.
        unsafe { compute_at(&loops, case, x.address(), y.address()) }?;
        case.check(lab, &y.to_vec()?);
        lab.check_eq("bytes in use", acc.activity().allocated_bytes, 2 * case.n * size_of::<f32>());
    }
    lab.check_eq("bytes left allocated", acc.activity().allocated_bytes, 0);
    Ok(())
}

/// A slice knows its length and who may write to it, so this can be a safe function.
fn saxpy(loops: &Loops, a: f32, x: &CudaSlice<f32>, y: &mut CudaSlice<f32>) -> Result<()> {
    ensure!(x.len() == y.len(), "x has {} elements but y has {}", x.len(), y.len());
    // SAFETY: the loop stays within the length that both have.
    Ok(unsafe { loops.acc.parallel_loop(&loops.saxpy, x.len(), (a, x, y)) }?)
}

/// `cuf-main`: typed device slices, and no raw pointer.
pub fn typed_slices(lab: &mut Lab) -> Result<()> {
    let (stream, loops) = (lab.stream(), Loops::new(lab)?);
    for case in Case::both(lab)? {
        let x_dev = stream.clone_htod(&case.x.values(case.n))?;
        let mut y_dev = stream.clone_htod(&case.y.values(case.n))?;
        saxpy(&loops, A, &x_dev, &mut y_dev)?;
        case.check(lab, &stream.clone_dtoh(&y_dev)?);

        let too_long = stream.alloc_zeros(case.n + 1)?;
        lab.check("unequal lengths are refused", saxpy(&loops, A, &too_long, &mut y_dev).is_err());
    }
    Ok(())
}

/// `cuda-map`: once cudarc's buffers are mapped, code written for host arrays runs on them.
pub fn mapped(lab: &mut Lab) -> Result<()> {
    let (stream, loops) = (lab.stream(), Loops::new(lab)?);
    let acc = &loops.acc;
    for case in Case::both(lab)? {
        let (mut x, mut y) = case.blank_arrays();
        acc.map(&x, stream.alloc_zeros(case.n)?)?;
        acc.map(&y, stream.alloc_zeros(case.n)?)?;

        loops.start(acc, case, &mut x, &mut y)?;
        // SAFETY: both arrays have `case.n` elements.
        unsafe { acc.parallel_loop(&loops.saxpy, case.n, (A, &x[..], &mut y[..])) }?;

        let (_x_dev, y_dev) = (acc.unmap(&x)?, acc.unmap(&y)?);
        case.check(lab, &stream.clone_dtoh(&y_dev)?);
        lab.check("the host's arrays are unchanged", is_blank(&x) && is_blank(&y));
    }
    Ok(())
}
