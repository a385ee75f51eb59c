//! Several GPUs in one process: contexts, peer access, and a shared transpose.

mod direct_transfer;
mod gpu;
mod minimal;
mod p2p_access;
mod p2p_bandwidth;
mod transpose_p2p;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    let program = |name, about, body| Program::new(name, about, body).devices(2..=4);
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            program("minimal", "a context for each device", minimal::run),
            program("p2p-access", "which device can read which", p2p_access::run),
            program("direct-transfer", "three ways to copy between devices", direct_transfer::run),
            program("p2p-bandwidth", "a copy between each pair of devices", p2p_bandwidth::run),
            program("transpose-p2p", "all devices transpose one matrix", transpose_p2p::run)
                .flag("blocking", "Run only the transpose that waits after every step"),
        ],
    )
}
