use cudarc::driver::CudaSlice;

use crate::prelude::*;

type Pack = fn(&Lab, &[Vec<f32>]) -> Result<CudaSlice<f32>>;

pub fn one_copy(t: &mut Trial, answer: Pack) -> Result<()> {
    let cases = [t.permutation(40), vec![5], vec![0, 3, 0, 0, 1, 0], t.permutation(101)];
    for lengths in cases {
        let rows: Vec<Vec<f32>> = lengths.iter().map(|&n| t.values(n as usize)).collect();
        let packed = t.observe(|lab| answer(lab, &rows))?;
        t.expect("result", &packed, rows.concat())?;
        t.budget(Cost::Copies, 1)?;
    }
    Ok(())
}

type Upload = fn(&Lab, &[f32], usize, usize) -> Result<CudaSlice<f32>>;

pub fn left_columns(t: &mut Trial, answer: Upload) -> Result<()> {
    let parts = RAGGED_2D.into_iter().zip([2, 3, 5].into_iter().cycle());
    let cases = parts.map(|((nx, ny), part)| (nx, ny, nx.div_ceil(part)));
    for (nx, ny, columns) in cases.chain([(7, 5, 1), (7, 5, 6), (7, 5, 7), (7, 1, 3)]) {
        let host = t.values::<f32>(nx * ny);
        t.given(&[("host", &host)]);
        let packed = t.observe(|lab| answer(lab, &host, nx, columns))?;
        t.expect("packed", &packed, host.chunks(nx).flat_map(|row| row[..columns].to_vec()))?;
        t.budget(Cost::Copies, 1)?;
        let leaves_gaps_out =
            columns == nx || ny == 1 || t.queued.count("pitched copy from host") > 0;
        t.require(leaves_gaps_out, "the columns were not picked out by a two-dimensional copy")?;
    }
    Ok(())
}
