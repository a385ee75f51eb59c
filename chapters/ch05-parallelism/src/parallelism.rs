//! Copies an array with blocks of each size, starves the copy of threads, and makes up for them.
//!
//! `cargo run -p ch05-parallelism -- parallelism --out plots`

use anyhow::Result;
use common::Lab;
use kernels::ch05::PARALLELISM;

use crate::sweep::{Series, sweep};

const FREE: Series =
    Series { name: "free", source: PARALLELISM, kernel: "copy_one", batch: 1, held: false };
const HELD: Series = Series { name: "held", held: true, ..FREE };

pub const REGISTERS: Series =
    Series { name: "held, registers", kernel: "copy_via_registers", batch: 4, ..HELD };
const SHARED: Series = Series { name: "held, shared", kernel: "copy_via_shared", ..REGISTERS };

pub const SERIES: [Series; 4] = [FREE, HELD, REGISTERS, SHARED];

pub fn run(lab: &mut Lab) -> Result<()> {
    sweep(lab, "parallelism.svg", &SERIES)
}
