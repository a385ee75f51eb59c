//! A device's ordinal depends on the driver's settings. Its place on the PCI bus does not, so that
//! is how to match it with a line of `nvidia-smi`.
//!
//! `cargo run -p ch01-device-query -- pci-bus-id`

use std::collections::HashSet;
use std::ffi::{CStr, CString};

use anyhow::Result;
use common::Lab;
use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID,
    CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID,
};
use cudarc::driver::{CudaContext, sys};

/// The id as text, such as `0000:3B:00.0`. cudarc has no wrapper for this call, so it is made
/// through `sys`, which has every function of the driver's C interface.
fn bus_id(device: &CudaContext) -> Result<CString> {
    let mut text = [0_u8; 32];
    // SAFETY: the driver writes at most `text.len()` bytes.
    unsafe {
        sys::cuDeviceGetPCIBusId(text.as_mut_ptr().cast(), text.len() as i32, device.cu_device())
    }
    .result()?;
    Ok(CStr::from_bytes_until_nul(&text)?.into())
}

fn device_at(bus_id: &CStr) -> Result<sys::CUdevice> {
    let mut device = -1;
    // SAFETY: the driver reads a C string and writes one handle.
    unsafe { sys::cuDeviceGetByPCIBusId(&mut device, bus_id.as_ptr()) }.result()?;
    Ok(device)
}

/// The hexadecimal domain, bus and device of `domain:bus:device.function`.
fn parse(bus_id: &str) -> Result<Vec<i32>> {
    bus_id.split([':', '.']).take(3).map(|field| Ok(i32::from_str_radix(field, 16)?)).collect()
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let mut taken = HashSet::new();
    for ordinal in 0..CudaContext::device_count()? {
        let device = CudaContext::new(ordinal as usize)?;
        let (major, minor) = device.compute_capability()?;
        let id = bus_id(&device)?;
        let text = id.to_str()?;
        println!(
            "device {ordinal}: {}, compute capability {major}.{minor}, at {text}",
            device.name()?
        );

        let attributes = [
            device.attribute(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID)?,
            device.attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)?,
            device.attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)?,
        ];
        lab.check_all(format!("the fields of {text}"), &parse(text)?, attributes);
        lab.check_eq(format!("the device at {text}"), device_at(&id)?, device.cu_device());
        lab.check(format!("only one device is at {text}"), taken.insert(id.clone()));
    }
    Ok(())
}
