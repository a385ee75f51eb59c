use cudarc::driver::CudaSlice;

use crate::prelude::*;

pub fn times_zero(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (input, out) = (t.random::<f32>(n)?, t.output::<f32>(n)?);
        t.launch(cover(n, 256), &[&out, &input, &n])?;
        let around = |i: usize| input[i.saturating_sub(1)..n.min(i + 2)].iter().sum();
        t.expect("out", &out, (0..n).map(around))?;
    }
    Ok(())
}

type Sum = fn(&Lab, &[&CudaSlice<f32>]) -> Result<CudaSlice<f32>>;

pub fn running_total(t: &mut Trial, answer: Sum) -> Result<()> {
    for n in RAGGED {
        let [a, b, c] = [t.random::<f32>(n)?, t.random(n)?, t.random(n)?];
        let total = answer(t.lab, &[&a.dev, &b.dev, &c.dev])?;
        t.expect("total", &total, (0..n).map(|i| a[i] + b[i] + c[i]))?;
        t.expect("arrays[0]", &a, a.to_vec())?;
    }
    Ok(())
}
