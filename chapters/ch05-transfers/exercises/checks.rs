use cudarc::driver::CudaSlice;

use crate::prelude::*;

type Pack = fn(&Lab, &[Vec<f32>]) -> Result<CudaSlice<f32>>;

pub fn one_copy(t: &mut Trial, answer: Pack) -> Result<()> {
    for count in [40, 3, 101] {
        let lengths = t.permutation(count);
        let rows: Vec<Vec<f32>> = lengths.iter().map(|&n| t.values(n as usize + 1)).collect();
        let packed = t.observe(|lab| answer(lab, &rows))?;
        t.expect("result", &packed, rows.concat())?;
        t.budget(Cost::Copies, 1)?;
    }
    Ok(())
}

type Upload = fn(&Lab, &[f32], usize, usize) -> Result<CudaSlice<f32>>;

pub fn left_columns(t: &mut Trial, answer: Upload) -> Result<()> {
    for ((nx, ny), part) in RAGGED_2D.into_iter().zip([2, 3, 5].into_iter().cycle()) {
        let (host, columns) = (t.values::<f32>(nx * ny), nx.div_ceil(part));
        t.given(&[("host", &host)]);
        let packed = t.observe(|lab| answer(lab, &host, nx, columns))?;
        t.expect("packed", &packed, host.chunks(nx).flat_map(|row| row[..columns].to_vec()))?;
        t.budget(Cost::Copies, 1)?;
        let leaves_gaps_out = columns == nx || t.queued.count("pitched copy from host") > 0;
        t.require(leaves_gaps_out, "the columns were not picked out by a two-dimensional copy")?;
    }
    Ok(())
}
