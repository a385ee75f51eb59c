//! BᵀAᵀ, which is (AB)ᵀ, with no transpose ever stored: only the labels change.
//!
//! `cargo run -p ch07-cutensor -- matmul-transpose`

use anyhow::Result;
use common::Lab;

use crate::cutensor::Handle;
use crate::einsum::einsum;
use crate::{TOLERANCE, products};

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cutensor")?;
    let products = products(lab)?;
    let cutensor = Handle::new(lab.stream())?;
    for product in products {
        // An ordinary product is "ik" times "kj". Swapping a factor's labels transposes it.
        let c = einsum(&cutensor, (&product.b, b"ki"), (&product.a, b"jk"), b"ij")?.to_host()?;

        let ([m, n, _], [rows, columns]) = (product.sizes, c.shape());
        lab.check_eq("the shape of B'A'", [rows, columns], [n, m]);
        let error = product.check(lab, "B'A'", |[i, j]| c[[j, i]], TOLERANCE);
        println!("{product}: B'A' is {rows} x {columns}, and within {error:.1e} of (AB)'");
    }
    Ok(())
}
