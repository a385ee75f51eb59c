//! Two formulas for the variance, on one row that moves ever further from 0.
//!
//! `cargo run --release -p ch16-softmax -- variance`

use std::sync::Arc;

use anyhow::Result;
use common::{Lab, Module, Table, Tolerance, shape};
use cudarc::driver::CudaStream;
use kernels::ch16::VARIANCE;
use tensors::normal;

const COLUMNS: usize = 1000;
const MEANS: [f32; 5] = [0.0, 10.0, 100.0, 1000.0, 10_000.0];

/// The variance of each row, by the kernel `name`.
fn variances(stream: &Arc<CudaStream>, name: &str, values: &[f32]) -> Result<Vec<f32>> {
    let kernel = Module::load(stream.context(), VARIANCE)?.kernel(name)?;
    let rows = values.len() / COLUMNS;
    let (in_dev, mut out_dev) =
        (stream.clone_htod(values)?, stream.clone_htod(&vec![f32::NAN; rows])?);
    // SAFETY: there is a block and an element of `out_dev` for each whole row.
    unsafe {
        kernel.on(stream).arg(&in_dev).arg(&mut out_dev).arg(&COLUMNS).launch(shape(rows, 32))
    }?;
    Ok(stream.clone_dtoh(&out_dev)?)
}

/// The mean and the variance, in `f64`.
pub fn moments(row: &[f32]) -> (f64, f64) {
    let mean = row.iter().map(|&x| f64::from(x)).sum::<f64>() / row.len() as f64;
    let squares = row.iter().map(|&x| (f64::from(x) - mean) * (f64::from(x) - mean));
    (mean, squares.sum::<f64>() / row.len() as f64)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let noise = normal(4, COLUMNS);
    let values = Vec::from_iter(MEANS.iter().flat_map(|mean| noise.iter().map(move |x| mean + x)));
    let by_squares = variances(&lab.stream(), "variance_by_squares", &values)?;
    let by_distances = variances(&lab.stream(), "variance_by_distances", &values)?;

    // An error of e in the mean adds e² to the variance, and e is a few thousandths at most.
    let close = Tolerance::Relative(1e-4);
    let exact = Vec::from_iter(values.chunks(COLUMNS).map(|row| moments(row).1 as f32));
    lab.check_all_close("variance_by_distances", &by_distances, &exact, close);
    lab.check_close("variance_by_squares near 0", by_squares[0], exact[0], close);
    lab.check("the squares cancel far from 0", !close.allows(by_squares[4], exact[4]));

    let mut table = Table::new(["mean", "exact", "by squares", "by distances"]);
    for (row, mean) in MEANS.iter().enumerate() {
        let figures = [&exact, &by_squares, &by_distances].map(|all| format!("{:.4}", all[row]));
        table.row([mean.to_string()].into_iter().chain(figures));
    }
    println!("{table}");
    Ok(())
}
