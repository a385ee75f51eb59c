//! Solves A x = b for a symmetric positive definite A, by factoring it as UᵀU.
//!
//! `cargo run -p ch07-cusolver`

use algorithms::dense::HostMatrix;
use anyhow::Result;
use common::{Bytes, Lab, Sizes, Tolerance};
use cudarc::cusolver::DnHandle;

use crate::cholesky::{Cholesky, NotPositiveDefinite};

const SIZES: Sizes = Sizes { gpu: 1000, emulator: 100, max: 16_384 };
const TOLERANCE: Tolerance = Tolerance::Absolute(1e-12);

/// The book's matrix has 11 in its last corner.
fn small_matrix(corner: f64) -> HostMatrix<f64> {
    HostMatrix::from_rows([[25.0, 15.0, -5.0], [15.0, 18.0, 0.0], [-5.0, 0.0, corner]])
}

/// Gives U and x.
fn solve(
    solver: &DnHandle,
    a: &HostMatrix<f64>,
    b: &HostMatrix<f64>,
) -> Result<[HostMatrix<f64>; 2]> {
    let cholesky = Cholesky::factor(solver, a.to_device(solver.stream())?)?;
    let mut x_dev = b.to_device(solver.stream())?;
    cholesky.solve(&mut x_dev)?;
    Ok([cholesky.to_host()?, x_dev.to_host()?])
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cusolver")?;
    lab.needs(|n| Bytes { host: 25 * n * n, device: 9 * n * n });
    let n = lab.size(SIZES)?;
    let solver = DnHandle::new(lab.stream())?;

    let b = HostMatrix::from_rows([[40.0], [51.0], [28.0]]);
    let [u, x] = solve(&solver, &small_matrix(11.0), &b)?;
    println!("U =\n{u}\nx =\n{x}");
    let expected = HostMatrix::from_rows([[5.0, 3.0, -1.0], [0.0, 3.0, 1.0], [0.0, 0.0, 3.0]]);
    lab.check_all_close("U", u.elements(), expected.elements(), TOLERANCE);
    lab.check_all_close("x", x.elements(), [1.0, 2.0, 3.0], TOLERANCE);

    let error = solve(&solver, &small_matrix(1.0), &b).err();
    error.iter().for_each(|error| println!("With 1 in the last corner, {error}."));
    let failure = error.map(anyhow::Error::downcast).transpose()?;
    lab.check_eq("the failure", failure, Some(NotPositiveDefinite { order: 3 }));

    // A diagonal that outweighs the rest of its row makes a symmetric matrix positive definite.
    let a =
        HostMatrix::from_fn([n, n], |i, j| if i == j { n as f64 } else { ((i * j) as f64).cos() });
    let expected = HostMatrix::from_fn([n, 2], |i, j| ((i + n * j + 1) as f64).sin());
    let b = HostMatrix::from_fn([n, 2], |i, j| a.product_at(&expected, [i, j]));
    let [_, x] = solve(&solver, &a, &b)?;
    let what = format!("two solutions of order {n}");
    lab.check_all_close(what, x.elements(), expected.elements(), TOLERANCE);
    Ok(())
}
