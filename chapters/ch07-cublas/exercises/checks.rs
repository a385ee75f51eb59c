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
        t.given(&[("a", &a), ("x", &x), ("b", &b)]);
        t.observe(|_| answer(&blas, &a.dev, &x.dev, &mut b.dev))?;
        t.expect("b", &b, b.iter().zip(product([m, 1, n], &a, &x)).map(|(b, ax)| b - ax))?;
        t.called("cuBLAS")?;
        t.at_most(Cost::LibraryCalls("cuBLAS"), 3, "one call can do it all")?;
    }
    Ok(())
}

type Product = fn(&CudaBlas, [i32; 3], &Buffer, &Buffer, &mut Buffer) -> Result<()>;

pub fn row_major(t: &mut Trial, answer: Product) -> Result<()> {
    let blas = t.blas()?;
    for [m, n, k] in
        [[7, 5, 3], [1, 1, 1], [1, 5, 3], [5, 1, 3], [4, 6, 1], [8, 8, 8], [20, 33, 41]]
    {
        let (a, b, mut c) = (t.random::<f32>(m * k)?, t.random::<f32>(k * n)?, t.output(m * n)?);
        t.given(&[("a", &a), ("b", &b)]);
        let extents = [m, n, k].map(|extent| extent as i32);
        t.observe(|_| answer(&blas, extents, &a.dev, &b.dev, &mut c.dev))?;
        t.expect("c", &c, product([n, m, k], &b, &a))?;
        t.called("gemm")?;
        let fault = "one call should do it, without moving any data";
        t.at_most(Cost::Copies, 0, fault)?;
        t.at_most(Cost::LibraryCalls("cuBLAS"), 1, fault)?;
    }
    Ok(())
}
