use cudarc::driver::CudaSlice;

use crate::prelude::*;

pub fn clamp_all(t: &mut Trial) -> Result<()> {
    for n in RAGGED {
        let a = t.random::<f32>(n)?;
        t.launch(shape(3, 64), &[&a, &n, &-0.25f32, &0.5f32])?;
        t.expect("a", &a, a.iter().map(|a| a.clamp(-0.25, 0.5)))?;
    }
    Ok(())
}

type Scale = fn(&Lab, &mut CudaSlice<f32>, u32, u32) -> Result<()>;

pub fn same_layout(t: &mut Trial, answer: Scale) -> Result<()> {
    for span in [7..700, 0..1, 967..1000] {
        let mut a = t.random::<f32>(1000)?;
        answer(t.lab, &mut a.dev, span.start as u32, span.len() as u32)?;
        t.expect("a", &a, (0..1000).map(|i| if span.contains(&i) { 1.5 * a[i] } else { a[i] }))?;
    }
    Ok(())
}
