//! The library owns the device memory, and hand-written CUDA does the work.
//!
//! `cargo run -p ch13-interop -- openacc-c-main`, or `cuf-openacc-main` or `openacc-cuda-device`

use anyhow::{Result, ensure};
use common::{Lab, cover};
use kernels::ch13::{LOOPS, SAXPY};
use regions::{Error, Offload};

use crate::case::{A, Case, Loops, is_blank};

/// `openacc-c-main`: a region lends its device copies to a kernel.
pub fn lent_addresses(lab: &mut Lab) -> Result<()> {
    let (loops, kernel) = (Loops::new(lab)?, lab.kernel(SAXPY, "saxpy")?);
    let acc = &loops.acc;
    for case in Case::both(lab)? {
        let (mut x, mut y) = case.blank_arrays();
        {
            let (mut x, mut y) = (acc.create(&mut x)?, acc.copy_out(&mut y)?);
            loops.start(acc, case, &mut x, &mut y)?;

            let (x_dev, mut y_dev) = (acc.use_device(&x)?, acc.use_device_mut(&mut y)?);
            let launch = kernel.on(acc.stream()).arg(&case.n).arg(&A).arg(&x_dev).arg(&mut y_dev);
            // SAFETY: both arrays have `case.n` elements.
            unsafe { launch.launch(cover(case.n, 128)) }?;
        }
        case.check(lab, &y);
        lab.check("the host's x is unchanged", is_blank(&x));
    }
    Ok(())
}

/// Queues the hand-written kernel on the device's copies of `x` and `y`, which must be present.
pub fn saxpy(lab: &Lab, acc: &Offload, a: f32, x: &[f32], y: &mut [f32]) -> Result<()> {
    let (kernel, n) = (lab.kernel(SAXPY, "saxpy")?, x.len());
    ensure!(n == y.len(), "x has {n} elements but y has {}", y.len());
    let (x_dev, mut y_dev) = (acc.use_device(x)?, acc.use_device_mut(y)?);
    let launch = kernel.on(acc.stream()).arg(&n).arg(&a).arg(&x_dev).arg(&mut y_dev);
    // SAFETY: both arrays have `n` elements.
    unsafe { launch.launch(cover(n, 256)) }
}

/// `cuf-openacc-main`: the launcher takes host arrays, and looks them up itself.
pub fn typed_launcher(lab: &mut Lab) -> Result<()> {
    let acc = Offload::new(lab.stream());
    for case in Case::both(lab)? {
        let (x, mut y) = (case.x.values(case.n), case.y.values(case.n));
        {
            let (x, mut y) = (acc.copy_in(&x)?, acc.copy(&mut y)?);
            saxpy(lab, &acc, A, &x, &mut y)?;
        }
        case.check(lab, &y);

        let outside = saxpy(lab, &acc, A, &x, &mut y).err().and_then(|error| error.downcast().ok());
        lab.check_eq("a call outside the region", outside, Some(Error::Absent));
    }
    Ok(())
}

/// `openacc-cuda-device`: a loop calls a device function from another file.
pub fn device_function(lab: &mut Lab) -> Result<()> {
    let (acc, kernel) = (Offload::new(lab.stream()), lab.kernel(LOOPS, "saxpy_by_call")?);
    for case in Case::both(lab)? {
        let (x, mut y) = (case.x.values(case.n), case.y.values(case.n));
        // With no region around it, the loop brings its own arrays and takes y back.
        // SAFETY: both arrays have `case.n` elements.
        unsafe { acc.parallel_loop(&kernel, case.n, (A, &x[..], &mut y[..])) }?;
        case.check(lab, &y);
    }
    Ok(())
}
