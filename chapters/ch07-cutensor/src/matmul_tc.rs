//! A one-line `matmul` on cuTENSOR, beside cuBLAS's DGEMM.
//!
//! `cargo run --release -p ch07-cutensor -- matmul-tc`

use anyhow::Result;
use common::dense::{DeviceMatrix, gemm};
use common::{Lab, Table, cell};
use cudarc::cublas::CudaBlas;

use crate::cutensor::Handle;
use crate::einsum::matmul;
use crate::{TOLERANCE, products};

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cutensor")?;
    lab.require_library("cublas")?;
    let products = products(lab)?;
    let (cutensor, blas) = (Handle::new(lab.stream())?, CudaBlas::new(lab.stream())?);

    let mut table = Table::new(["library", "m x n x k", "relative error", "TFLOP/s"]);
    for product in products {
        let (a, b) = (&product.a, &product.b);
        let by_cutensor = matmul(&cutensor, a, b)?;
        let cutensor_time = lab.time(|| matmul(&cutensor, a, b).map(drop))?;

        let mut by_cublas = DeviceMatrix::zeros(&lab.stream(), by_cutensor.shape())?;
        let cublas_time = lab.time(|| gemm(&blas, 1.0, a, b, 0.0, &mut by_cublas))?;

        for (name, c_dev, timing) in
            [("cuTENSOR", by_cutensor, cutensor_time), ("cuBLAS", by_cublas, cublas_time)]
        {
            let c = c_dev.to_host()?;
            let error = product.check(lab, name, |place| c[place], TOLERANCE);
            let speed = cell(product.tflop_per_s(timing), 1);
            table.row([name, &product.to_string(), &format!("{error:.1e}"), &speed]);
        }
    }
    println!("{table}");
    Ok(())
}
