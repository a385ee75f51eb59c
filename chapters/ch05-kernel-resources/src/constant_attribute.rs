//! Asks how much constant memory a variable, a kernel and the device have.
//!
//! `cargo run -p ch05-kernel-resources -- constant-attribute`

use anyhow::Result;
use common::Lab;
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY;
use kernels::ch05::CONSTANT;

pub fn run(lab: &mut Lab) -> Result<()> {
    let module = lab.module(CONSTANT)?;
    let variable = module.get_global("addend", &lab.stream())?.len();
    let kernel = module.kernel("add_constant")?.const_size_bytes()?;
    let device = lab.context().attribute(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY)?;
    println!("`addend` has {variable} bytes, and its kernel uses {kernel} of {device}");

    lab.check_eq("the size of `addend`", variable, size_of::<i32>());
    lab.check("the kernel uses 4 bytes or more, within the limit", (4..=device).contains(&kernel));
    Ok(())
}
