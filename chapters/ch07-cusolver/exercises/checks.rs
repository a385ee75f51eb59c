use cudarc::cusolver::DnHandle;
use cudarc::driver::CudaSlice;

use crate::prelude::*;

pub fn positive_definite(
    t: &mut Trial,
    answer: fn(&DnHandle, &mut CudaSlice<f64>, i64) -> Result<bool>,
) -> Result<()> {
    t.lab.require_library("cusolver")?;
    let solver = DnHandle::new(t.lab.stream())?;
    let cases = [(5, None), (5, Some(4)), (1, None), (33, Some(32)), (33, None), (2, Some(1))];
    for (n, spoilt) in cases.into_iter().chain([(33, Some(1)), (12, Some(7)), (12, None)]) {
        // A heavy diagonal makes it positive definite, and one pair that is heavier spoils that.
        let noise = t.values::<f64>(n * n);
        let element = |low, high| match high - low {
            0 => n as f64,
            1 if spoilt == Some(high) => 2.0 * n as f64,
            _ => noise[low * n + high],
        };
        let mut a =
            t.upload((0..n * n).map(|i| element((i / n).min(i % n), (i / n).max(i % n))))?;
        let got = t.observe(|_| answer(&solver, &mut a.dev, n as i64))?;
        t.expect_eq(
            format!("whether a matrix of order {n} is positive definite"),
            got,
            spoilt.is_none(),
        )?;
        t.called("cuSOLVER")?;
    }
    Ok(())
}

pub fn back_substitute(t: &mut Trial) -> Result<()> {
    for n in [3, 70, 1, 33, 96] {
        let (mut u, solution) = (t.values::<f64>(n * n), t.values::<f64>(n));
        u.iter_mut().step_by(n + 1).for_each(|diagonal| *diagonal += 8.0);
        let x =
            t.upload((0..n).map(|r| (r..n).map(|c| u[c * n + r] * solution[c]).sum::<f64>()))?;
        t.launch(shape(1, 96), &[&x, &t.upload(u)?, &n])?;
        t.expect("x", &x, solution)?;
        // The rounds follow one another, but within each the rows go side by side.
        t.in_parallel(FEW_STEPS + 32 * n)?;
    }
    Ok(())
}
