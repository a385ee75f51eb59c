//! Histograms, scans, merges and a radix sort.

mod cub;
mod histogram;
mod merge;
mod radix;
mod scan;
mod sort;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("histogram", "count bytes at the speed of memory", histogram::run),
            Program::new("scan", "running sums, from three launches to one", scan::run),
            Program::new("merge", "two sorted arrays into one, by merge path", merge::run),
            Program::new("sort", "a radix sort of floats, beside CUB's", sort::run),
        ],
    )
}
