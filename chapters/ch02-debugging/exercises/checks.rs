use cudarc::driver::CudaSlice;

use crate::prelude::*;

pub fn times_zero(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let (input, out) = (t.random::<f32>(n)?, t.output::<f32>(n)?);
        t.launch(cover(n, 256), &[&out, &input, &n])?;
        let around = |i: usize| input[i.saturating_sub(1)..n.min(i + 2)].iter().sum();
        t.expect("out", &out, (0..n).map(around))?;
        t.in_parallel(FEW_STEPS)?;
    }
    Ok(())
}

type Sum = fn(&Lab, &[&CudaSlice<f32>]) -> Result<CudaSlice<f32>>;

pub fn running_total(t: &mut Trial, answer: Sum) -> Result<()> {
    for (n, count) in RAGGED.into_iter().zip([3, 2, 5, 1].into_iter().cycle()) {
        let arrays = (0..count).map(|_| t.random::<f32>(n)).collect::<Result<Vec<_>>>()?;
        let buffers: Vec<_> = arrays.iter().map(|array| &array.dev).collect();
        let total = t.observe(|lab| answer(lab, &buffers))?;
        t.expect("total", &total, (0..n).map(|i| arrays.iter().map(|x| x[i]).sum::<f32>()))?;
        for (index, array) in arrays.iter().enumerate() {
            t.expect(format!("arrays[{index}]"), array, array.to_vec())?;
        }
        // The total may start as a copy of one array.
        t.made_by("axpy", (count - 1) * n)?;
    }
    Ok(())
}
