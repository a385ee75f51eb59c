//! Adds a fifth series, whose loads are asynchronous copies to shared memory.
//!
//! `cargo run -p ch05-parallelism -- parallelism-pipeline --out plots`

use anyhow::Result;
use common::Lab;
use kernels::ch05::PIPELINE;

use crate::parallelism::{REGISTERS, SERIES};
use crate::sweep::{Series, sweep};

const ASYNCHRONOUS: Series =
    Series { name: "held, pipeline", source: PIPELINE, kernel: "copy_via_pipeline", ..REGISTERS };

pub fn run(lab: &mut Lab) -> Result<()> {
    // Compiled for an older GPU, the same source becomes ordinary loads without a word.
    let ptx = lab.kernel(PIPELINE, ASYNCHRONOUS.kernel)?.ptx();
    lab.check("the kernel uses `cp.async`", ptx.contains("cp.async.ca.shared.global"));

    sweep(lab, "parallelism-pipeline.svg", &[&SERIES[..], &[ASYNCHRONOUS]].concat())
}
