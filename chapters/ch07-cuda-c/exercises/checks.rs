use cudarc::driver::CudaSlice;

use crate::prelude::*;

pub fn clamp_all(t: &mut Trial) -> Result<()> {
    for (n, grid) in ANY_GRID {
        let (a, low) = (t.random::<f32>(n)?, t.values::<f32>(1)[0] / 2.0 - 0.25);
        let high = low + 0.5;
        t.launch(shape(grid, 64), &[&a, &n, &low, &high])?;
        t.expect("a", &a, a.iter().map(|a| a.clamp(low, high)))?;
        t.in_parallel(FEW_STEPS + 4 * n / (grid * 64))?;
    }
    for (n, low, high) in [(33, 0f32, 0f32), (33, 0.5, 0.75), (33, -0.75, -0.5), (0usize, 0.0, 0.0)]
    {
        let a = t.random::<f32>(33)?;
        t.launch(shape(2, 64), &[&a, &n, &low, &high])?;
        t.expect("a", &a, (0..33).map(|i| if i < n { a[i].clamp(low, high) } else { a[i] }))?;
    }
    Ok(())
}

type Scale = fn(&Lab, &mut CudaSlice<f32>, u32, u32) -> Result<()>;

pub fn same_layout(t: &mut Trial, answer: Scale) -> Result<()> {
    for span in [7..700, 0..1, 967..1000, 0..1000] {
        let mut a = t.random::<f32>(1000)?;
        t.observe(|lab| answer(lab, &mut a.dev, span.start as u32, span.len() as u32))?;
        t.expect("a", &a, (0..1000).map(|i| if span.contains(&i) { 1.5 * a[i] } else { a[i] }))?;
        t.made_by("scale_span", span.len())?;
    }
    Ok(())
}
