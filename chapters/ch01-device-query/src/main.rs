//! Asking the driver about its devices and its version.

mod device_query;
mod pci_bus_id;
mod version;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("device-query", "each device's size and limits", device_query::run),
            Program::new("pci-bus-id", "where each device is plugged in", pci_bus_id::run)
                .devices(1..=2)
                .checks_no_device_output(),
            Program::new("version", "whether the driver is new enough", version::run)
                .checks_no_device_output(),
        ],
    )
}
