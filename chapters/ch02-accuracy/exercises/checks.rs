use crate::prelude::*;

pub fn exact_product(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (mut a, mut b) = (t.values::<f32>(n), t.values::<f32>(n));
        // Some products are zero or exact, and some are far from 1.
        a.iter_mut()
            .zip([0.0, 1e6, 1e-6].into_iter().cycle())
            .skip(3)
            .step_by(7)
            .for_each(|(a, by)| *a *= by);
        b.iter_mut().skip(4).step_by(11).for_each(|b| *b = b.round());
        let (a, b) = (t.upload(a)?, t.upload(b)?);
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
    // In the last cases, every single payment is large enough to be missed.
    let long = [(300, 101, 1.0), (1, 500, 1.0), (33, 64, 1.0), (33, 64, -1.0)];
    for (n, days, most) in long.into_iter().chain([(6, 0, 50.0), (6, 1, 50.0), (4001, 3, 50.0)]) {
        let (opening, payments) = (t.values::<f32>(n), t.values::<f32>(n * days.max(1)));
        let opening = t.upload(opening.iter().map(|x| 3e7 + 1e6 * x))?;
        let (payments, closing) =
            (t.upload(payments.iter().map(|x| most * x.abs()))?, t.output(n)?);
        t.launch(cover(n, 128), &[&closing, &opening, &payments, &n, &days])?;
        let total = |i| opening[i] + payments.iter().skip(i).step_by(n).take(days).sum::<f32>();
        t.expect_within(2e-7, "closing", &closing, (0..n).map(total))?;
        t.in_parallel(FEW_STEPS + 6 * days)?;
    }
    Ok(())
}
