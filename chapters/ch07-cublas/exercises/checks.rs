use cudarc::cublas::CudaBlas;
use cudarc::driver::CudaSlice;

use crate::prelude::*;

type Buffer = CudaSlice<f32>;

pub fn residual(
    t: &mut Trial,
    answer: fn(&CudaBlas, &Buffer, &Buffer, &mut Buffer) -> Result<()>,
) -> Result<()> {
    let blas = t.blas()?;
    for (m, n) in RAGGED_2D {
        let (a, x, mut b) = (t.random::<f32>(m * n)?, t.random::<f32>(n)?, t.random::<f32>(m)?);
        answer(&blas, &a.dev, &x.dev, &mut b.dev)?;
        t.expect("b", &b, b.iter().zip(product([m, 1, n], &a, &x)).map(|(b, ax)| b - ax))?;
    }
    Ok(())
}

type Product = fn(&CudaBlas, [i32; 3], &Buffer, &Buffer, &mut Buffer) -> Result<()>;

pub fn row_major(t: &mut Trial, answer: Product) -> Result<()> {
    let blas = t.blas()?;
    for [m, n, k] in [[7, 5, 3], [1, 1, 1], [8, 8, 8], [20, 33, 41]] {
        let (a, b, mut c) = (t.random::<f32>(m * k)?, t.random::<f32>(k * n)?, t.output(m * n)?);
        answer(&blas, [m, n, k].map(|extent| extent as i32), &a.dev, &b.dev, &mut c.dev)?;
        t.expect("c", &c, product([n, m, k], &b, &a))?;
    }
    Ok(())
}
