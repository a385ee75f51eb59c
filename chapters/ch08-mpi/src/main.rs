//! A process for each GPU: choosing devices, and a transpose over MPI.

#[cfg(feature = "mpi")]
mod ranks;

use std::process::ExitCode;

use anyhow::Result;
use common::{Lab, Program};

fn programs([devices, assign, staged, aware]: [fn(&mut Lab) -> Result<()>; 4]) -> [Program; 4] {
    let programs = [
        Program::new("mpi-devices", "without a choice, all ranks share device 0", devices),
        Program::new("assign-device", "each rank takes a device of its own", assign),
        Program::new("transpose-mpi", "tiles travel through the host's memory", staged),
        Program::new("transpose-campi", "tiles go to MPI as they are", aware),
    ];
    programs.map(|program| {
        program.devices(1..=2).option("ranks", "N", "How many processes to start [default: 4]")
    })
}

#[cfg(feature = "mpi")]
fn main() -> ExitCode {
    use ranks::*;

    let bodies = [mpi_devices::run, assign_device::run, transpose_mpi::run, transpose_campi::run];
    runner::run(env!("CARGO_PKG_NAME"), &programs(bodies))
}

#[cfg(not(feature = "mpi"))]
fn main() -> ExitCode {
    fn without_mpi(_: &mut Lab) -> Result<()> {
        common::skip(
            "this was built without MPI; install it (Debian: libopenmpi-dev openmpi-bin \
             libclang-dev), then `cargo run -p ch08-mpi --features mpi`",
        )
    }
    common::run(env!("CARGO_PKG_NAME"), &programs([without_mpi; 4]))
}
