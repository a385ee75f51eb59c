//! Three versions have to agree: the driver's, the bindings', and that of the compiler of the PTX.
//!
//! `cargo run -p ch01-device-query -- version`

use anyhow::{Context, Result};
use common::{Lab, Table};
use cudarc::driver::sys;
use kernels::ch01::INCREMENT;

/// CUDA writes version 12.4 as the number 12040.
fn encode(major: u32, minor: u32) -> u32 {
    1000 * major + 10 * minor
}

fn decode(version: u32) -> String {
    format!("{}.{}", version / 1000, version % 1000 / 10)
}

/// The newest CUDA that the installed driver supports.
fn driver_version() -> Result<u32> {
    let mut version = 0;
    // SAFETY: the driver writes one integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    Ok(version.try_into()?)
}

/// Reads the comment `Cuda compilation tools, release 12.4, ...` at the top of some PTX.
fn compiler_version(ptx: &str) -> Option<u32> {
    let (release, _) = ptx.split_once(", release ")?.1.split_once(',')?;
    let (major, minor) = release.split_once('.')?;
    Some(encode(major.parse().ok()?, minor.parse().ok()?))
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let driver = driver_version()?;
    let compiler = compiler_version(INCREMENT.ptx()?).context("the PTX names no compiler")?;

    let mut table = Table::new(["part", "CUDA", "encoded"]);
    for (part, version) in [("driver", driver), ("bindings", sys::CUDA_VERSION), ("PTX", compiler)]
    {
        table.row([part, &decode(version), &version.to_string()]);
    }
    println!("{table}");

    lab.check("the driver is as new as the bindings", driver >= sys::CUDA_VERSION);
    lab.check("the driver is as new as the PTX", driver >= compiler);
    // The proof is that the driver can compile it.
    lab.kernel(INCREMENT, "increment")?;
    Ok(())
}
