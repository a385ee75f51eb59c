use crate::prelude::*;

pub fn stay_on_device(
    t: &mut Trial,
    answer: fn(&Lab, &mut [f32], usize) -> Result<()>,
) -> Result<()> {
    for (n, steps) in [(6, 2), (33, 1), (6, 0), (1000, 6), (257, 11)] {
        let input = t.values::<f32>(n);
        let mut a = input.clone();
        t.given(&[("a", &a)]);
        t.observe(|lab| answer(lab, &mut a, steps))?;
        t.expect("a", &a, stepped(&input, steps))?;
        t.made_by("step", steps * n)?;
        t.budget(Cost::Copies, 2)?;
    }
    Ok(())
}

type HalfPorted = fn(&Lab, &mut [f32], fn(&mut [f32])) -> Result<()>;

pub fn stale_copy(t: &mut Trial, answer: HalfPorted) -> Result<()> {
    let on_host = |a: &mut [f32]| {
        a.sort_by(|x, y| x.abs().total_cmp(&y.abs()));
        a[0] += 1.0;
    };
    for n in RAGGED {
        let mut a = t.values::<f32>(n);
        let mut halfway = stepped(&a, 1);
        on_host(&mut halfway);
        t.given(&[("a", &a)]);
        t.observe(|lab| answer(lab, &mut a, on_host))?;
        t.expect("a", &a, stepped(&halfway, 1))?;
        t.made_by("step", 2 * n)?;
    }
    Ok(())
}
