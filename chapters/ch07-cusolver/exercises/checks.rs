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
    // These fail at the first pivot, or have a pivot of exactly 0, or pass with a light diagonal.
    for (matrix, expected) in [
        (vec![-1.0], false),
        (vec![0.0], false),
        (vec![-2.0, 0.0, 0.0, -2.0], false),
        (vec![1.0, 1.0, 1.0, 1.0], false),
        (vec![1.0, 2.0, 2.0, 5.0], true),
    ] {
        let (n, mut a) = (matrix.len().isqrt() as i64, t.upload(matrix)?);
        let got = t.observe(|_| answer(&solver, &mut a.dev, n))?;
        t.expect_eq(format!("whether {:?} is positive definite", *a), got, expected)?;
    }
    Ok(())
}

pub fn back_substitute(t: &mut Trial) -> Result<()> {
    for (n, block) in [(3, 96), (70, 96), (1, 96), (33, 96), (1, 1), (33, 33), (128, 128)] {
        let (mut u, mut solution) = (t.values::<f64>(n * n), t.values::<f64>(n));
        u.iter_mut().step_by(n + 1).for_each(|diagonal| *diagonal += 8f64.copysign(*diagonal));
        solution.iter_mut().skip(4).step_by(5).for_each(|x| *x = 0.0);
        // Rubbish need not even be a number.
        (1..n).for_each(|r| u[r / 2 * n + r] = f64::NAN);
        let x =
            t.upload((0..n).map(|r| (r..n).map(|c| u[c * n + r] * solution[c]).sum::<f64>()))?;
        t.launch(shape(1, block), &[&x, &t.upload(u)?, &n])?;
        t.expect("x", &x, solution)?;
        // The rounds follow one another, but within each the rows go side by side.
        t.in_parallel(FEW_STEPS + 32 * n)?;
    }
    Ok(())
}
