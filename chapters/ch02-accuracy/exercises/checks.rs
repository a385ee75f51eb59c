use crate::prelude::*;

pub fn exact_product(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (a, b) = (t.random::<f32>(n)?, t.random::<f32>(n)?);
        let (high, low) = (t.output(n)?, t.output(n)?);
        t.launch(cover(n, 256), &[&high, &low, &a, &b, &n])?;
        t.expect_within(0.0, "high", &high, (0..n).map(|i| a[i] * b[i]))?;
        t.expect_within(0.0, "low", &low, (0..n).map(|i| a[i].mul_add(b[i], -a[i] * b[i])))?;
        t.in_parallel(FEW_STEPS)?;
    }
    // `printf` widens a float, but does no arithmetic on it.
    let has_doubles = ["mul.f64", "mul.rn.f64", "fma.rn.f64"].iter().any(|op| t.code.contains(op));
    t.require(!has_doubles, "they are worked out with doubles, which the task rules out")
}

pub fn small_change(t: &mut Trial) -> Result<()> {
    // In the last case, every single payment is large enough to be missed.
    for (n, days, most) in [(300, 101, 1.0), (1, 500, 1.0), (33, 64, 1.0), (4001, 3, 50.0)] {
        let (opening, payments) = (t.values::<f32>(n), t.values::<f32>(n * days));
        let opening = t.upload(opening.iter().map(|x| 3e7 + 1e6 * x))?;
        let (payments, closing) =
            (t.upload(payments.iter().map(|x| most * x.abs()))?, t.output(n)?);
        t.launch(cover(n, 128), &[&closing, &opening, &payments, &n, &days])?;
        let total = |i| opening[i] + payments.iter().skip(i).step_by(n).sum::<f32>();
        t.expect_within(2e-7, "closing", &closing, (0..n).map(total))?;
        t.in_parallel(FEW_STEPS + 6 * days)?;
    }
    Ok(())
}
