use cudarc::cublas::CudaBlas;
use cudarc::driver::CudaSlice;

use crate::prelude::*;

pub fn contract(t: &mut Trial) -> Result<()> {
    for [ni, nj, nm, nk] in [[7, 5, 9, 11], [1, 1, 1, 1], [2, 33, 3, 4], [13, 11, 17, 5]] {
        let (a, b) = (t.random::<f32>(nk * ni * nm)?, t.random::<f32>(nj * nk)?);
        let (c, mut expected) = (t.output(ni * nj * nm)?, Vec::new());
        t.launch(cover(c.len(), 64), &[&c, &a, &b, &ni, &nj, &nm, &nk])?;
        for slab in a.chunks(nk * ni) {
            // The product with B is this slab of C, with its two modes the other way round.
            let turned = product([nj, ni, nk], &b, slab);
            expected.extend((0..ni * nj).map(|e| turned[e % ni * nj + e / ni]));
        }
        t.expect("c", &c, expected)?;
        t.in_parallel(FEW_STEPS + 6 * nk)?;
    }
    Ok(())
}

type Contraction = fn(&CudaBlas, [i32; 4], [&CudaSlice<f32>; 2], &mut CudaSlice<f32>) -> Result<()>;

pub fn fold_modes(t: &mut Trial, answer: Contraction) -> Result<()> {
    let blas = t.blas()?;
    for extents @ [m, n, p, k] in [[3, 2, 1, 5], [7, 5, 12, 9], [4, 11, 3, 2]] {
        let (a, b) = (t.random::<f32>(m * k)?, t.random::<f32>(k * n * p)?);
        let (mut c, extents) = (t.output(m * n * p)?, extents.map(|extent| extent as i32));
        t.observe(|_| answer(&blas, extents, [&a.dev, &b.dev], &mut c.dev))?;
        t.expect("c", &c, product([m, n * p, k], &a, &b))?;
        t.called("gemm")?;
        t.require(t.queued.count("batched") == 0, "a batch is still one product for each p")?;
        t.budget(Cost::LibraryCalls("cuBLAS"), 1)?;
    }
    Ok(())
}
