//! The library owns the device memory, and cuBLAS does the work.
//!
//! `cargo run -p ch13-interop -- openacc-cublas`, or `openacc-cublas-v2`

use anyhow::{Result, ensure};
use common::{Lab, Sizes, Tolerance};
use cudarc::cublas::{CudaBlas, sys};
use regions::Offload;

use crate::case::{A, Case, Loops};

const V2_SIZES: Sizes = Sizes { gpu: 2000, emulator: 2000, max: 1 << 28 };

/// cuBLAS for host arrays that are present. Its work goes on the same stream as the loops.
struct Blas<'a> {
    handle: CudaBlas,
    acc: &'a Offload,
}

impl<'a> Blas<'a> {
    fn new(acc: &'a Offload) -> Result<Self> {
        Ok(Self { handle: CudaBlas::new(acc.stream().clone())?, acc })
    }

    fn saxpy(&self, a: f32, x: &[f32], y: &mut [f32]) -> Result<()> {
        ensure!(x.len() == y.len(), "x has {} elements but y has {}", x.len(), y.len());
        let (handle, n) = (*self.handle.handle(), x.len().try_into()?);
        let (x, y) = (self.acc.use_device(x)?.address(), self.acc.use_device_mut(y)?.address());
        // SAFETY: both addresses are those of `n` floats, and `a` is on the host.
        Ok(unsafe { sys::cublasSaxpy_v2(handle, n, &a, x as _, 1, y as _, 1) }.result()?)
    }

    /// The result comes to the host, so this waits for the stream.
    fn norm(&self, x: &[f32]) -> Result<f32> {
        let (handle, n) = (*self.handle.handle(), x.len().try_into()?);
        let (x, mut norm) = (self.acc.use_device(x)?.address(), f32::NAN);
        // SAFETY: the address is that of `n` floats, and `norm` is on the host.
        unsafe { sys::cublasSnrm2_v2(handle, n, x as _, 1, &mut norm) }.result()?;
        Ok(norm)
    }
}

fn check_norm(lab: &mut Lab, case: Case, norm: f32) {
    println!("n = {}: the norm of x is {norm}", case.n);
    let squares: f64 = case.x.values(case.n).into_iter().map(|x| f64::from(x).powi(2)).sum();
    lab.check_close("the norm of x", norm, squares.sqrt() as f32, Tolerance::Relative(1e-5));
}

/// `openacc-cublas`: nothing is uploaded, and y comes back by an update.
pub fn in_a_region(lab: &mut Lab) -> Result<()> {
    lab.require_library("cublas")?;
    let loops = Loops::new(lab)?;
    let (acc, blas) = (&loops.acc, Blas::new(&loops.acc)?);
    for case in Case::both(lab)? {
        let (mut x, mut y) = case.blank_arrays();
        let (mut x, mut y) = (acc.create(&mut x)?, acc.create(&mut y)?);
        loops.start(acc, case, &mut x, &mut y)?;
        blas.saxpy(A, &x, &mut y)?;
        acc.update_host(&mut y)?;

        case.check(lab, &y);
        check_norm(lab, case, blas.norm(&x)?);
    }
    Ok(())
}

/// `openacc-cublas-v2`: the arrays stay on the device from an enter to an exit.
pub fn enter_to_exit(lab: &mut Lab) -> Result<()> {
    lab.require_library("cublas")?;
    let loops = Loops::new(lab)?;
    let (acc, blas) = (&loops.acc, Blas::new(&loops.acc)?);
    for case in Case::both_of(lab, V2_SIZES)? {
        let (mut x, mut y) = case.blank_arrays();
        acc.enter_create(&x)?;
        acc.enter_create(&y)?;

        loops.start(acc, case, &mut x, &mut y)?;
        blas.saxpy(A, &x, &mut y)?;
        let norm = blas.norm(&x)?;

        acc.exit_copy_out(&mut x)?;
        acc.exit_copy_out(&mut y)?;
        case.check(lab, &y);
        check_norm(lab, case, norm);
        lab.check_all("x", &x, case.x.values(case.n));
    }
    Ok(())
}
