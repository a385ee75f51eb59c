use cudarc::cusolver::DnHandle;
use cudarc::driver::CudaSlice;

use crate::prelude::*;

pub fn positive_definite(
    t: &mut Trial,
    answer: fn(&DnHandle, &mut CudaSlice<f64>, i64) -> Result<bool>,
) -> Result<()> {
    t.lab.require_library("cusolver")?;
    let solver = DnHandle::new(t.lab.stream())?;
    for (n, spoilt) in [(5, false), (5, true), (1, false), (33, true), (33, false), (2, true)] {
        // A heavy diagonal makes it positive definite, and one pair that is heavier spoils that.
        let noise = t.values::<f64>(n * n);
        let element = |low, high| match high - low {
            0 => n as f64,
            1 if spoilt && high == n - 1 => 2.0 * n as f64,
            _ => noise[low * n + high],
        };
        let mut a =
            t.upload((0..n * n).map(|i| element((i / n).min(i % n), (i / n).max(i % n))))?;
        let got = answer(&solver, &mut a.dev, n as i64)?;
        t.expect_eq(format!("whether a matrix of order {n} is positive definite"), got, !spoilt)?;
    }
    Ok(())
}

pub fn back_substitute(t: &mut Trial) -> Result<()> {
    for n in [70, 1, 33] {
        let (mut u, solution) = (t.values::<f64>(n * n), t.values::<f64>(n));
        u.iter_mut().step_by(n + 1).for_each(|diagonal| *diagonal += 8.0);
        let x =
            t.upload((0..n).map(|r| (r..n).map(|c| u[c * n + r] * solution[c]).sum::<f64>()))?;
        t.launch(shape(1, 96), &[&x, &t.upload(u)?, &n])?;
        t.expect("x", &x, solution)?;
    }
    Ok(())
}
