//! The steps that hide behind a one-line product. A plan is made once, and can run many times.
//!
//! `cargo run --release -p ch07-cutensor -- cutensor-contraction`

use algorithms::dense::DeviceMatrix;
use anyhow::Result;
use common::{Lab, Table, cell};

use crate::cutensor::Handle;
use crate::{TOLERANCE, products};

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cutensor")?;
    let products = products(lab)?;
    let handle = Handle::new(lab.stream())?;

    let mut table = Table::new(["m x n x k", "workspace bytes", "relative error", "TFLOP/s"]);
    for product in products {
        let [m, n, k] = product.sizes;
        // 1. Describe each tensor, and then the operation.
        let (a, b, c) = (handle.tensor([m, k])?, handle.tensor([k, n])?, handle.tensor([m, n])?);
        let contraction = handle.contraction([(&a, b"mk"), (&b, b"kn"), (&c, b"mn")])?;

        // 2. Say which kernels may be used and how much memory they may have, and let it choose.
        let preference = handle.default_preference()?;
        let bytes = handle.estimate_workspace(&contraction, &preference)?;
        let mut plan = handle.plan(&contraction, &preference, bytes)?;

        // 3. Only now does it see any data.
        let mut c_dev = DeviceMatrix::zeros(&lab.stream(), [m, n])?;
        let timing = lab.time(|| plan.run(&product.a, &product.b, &mut c_dev))?;

        let c = c_dev.to_host()?;
        let error = product.check(lab, "the contraction", |place| c[place], TOLERANCE);
        let speed = cell(product.tflop_per_s(timing), 1);
        table.row([product.to_string(), bytes.to_string(), format!("{error:.1e}"), speed]);
    }
    println!("{table}");
    Ok(())
}
