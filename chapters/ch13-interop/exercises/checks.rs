use regions::Offload;

use crate::prelude::*;

pub fn borrow_buffers(
    t: &mut Trial,
    answer: fn(&Lab, &Offload, &[f32], &mut [f32]) -> Result<()>,
) -> Result<()> {
    let acc = Offload::new(t.lab.stream());
    for n in [6, 1000, 33, 12_347] {
        let (values, mut out) = (t.values::<f32>(n), t.values::<f32>(n));
        let mut input = values.clone();
        let (mut input, mut region) = (acc.copy(&mut input)?, acc.copy(&mut out)?);
        input.fill(0.0);
        t.given(&[("input, on the device", &values)]);
        t.observe(|lab| answer(lab, &acc, &input, &mut region))?;
        region.end()?;
        t.expect("out", &out, values.iter().map(|x| x * x))?;
        t.made_by("square", n)?;
        t.budget(Cost::Copies, 0)?;
    }
    Ok(())
}

pub fn wrong_queue(
    t: &mut Trial,
    answer: fn(&Lab, &Offload, &[f32], &mut [f32]) -> Result<()>,
) -> Result<()> {
    let acc = Offload::new(t.lab.stream());
    for n in RAGGED {
        let (x, mut y) = (t.values::<f32>(n), t.values::<f32>(n));
        let halfway: Vec<_> = (0..n).map(|i| y[i] + 2.0 * x[i]).collect();
        t.given(&[("x", &x), ("y", &y)]);
        t.observe(|lab| {
            keep_busy(acc.queue(1)?.stream())?;
            answer(lab, &acc, &x, &mut y)
        })?;
        t.expect("y", &y, stepped(&halfway, 1))?;
        t.made_by("axpy_loop", n)?;
        t.made_by("step", n)?;
    }
    Ok(())
}
