//! Devices.

use std::ffi::c_char;

use crate::abi::exports;
use crate::abi::pointer::{In, Out};
use crate::memory::CAPACITY;
use crate::runtime::device::{self, COMPUTE_CAPABILITY, NAME};
use crate::runtime::{Error, Result, started};

fn checked(ordinal: i32) -> Result<usize> {
    started()?.device(ordinal)
}

fn put_text(buffer: Out<c_char>, capacity: i32, text: &str) -> Result<()> {
    buffer.set_text(text, capacity.try_into().unwrap_or(0)).map(drop)
}

/// The numbers in `[domain:]bus:device[.function]`.
fn pci_numbers(id: &str) -> Option<Vec<u32>> {
    let fields = id.split('.').next()?.rsplit(':').chain(["0"]).take(3);
    fields.map(|field| u32::from_str_radix(field, 16).ok()).collect()
}

exports! { failing with Error::Unknown;
    fn cuDeviceGetCount(count: Out<i32>) {
        count.set(started()?.settings.devices as i32)
    }

    fn cuDeviceGet(device: Out<i32>, ordinal: i32) {
        device.set(checked(ordinal)? as i32)
    }

    fn cuDeviceGetName(name: Out<c_char>, capacity: i32, device: i32) {
        checked(device)?;
        put_text(name, capacity, NAME)
    }

    fn cuDeviceGetUuid_v2 | cuDeviceGetUuid(uuid: Out<[u8; 16]>, device: i32) {
        uuid.set(device::uuid(checked(device)?))
    }

    fn cuDeviceGetPCIBusId(id: Out<c_char>, capacity: i32, device: i32) {
        put_text(id, capacity, &device::pci_bus_id(checked(device)?))
    }

    fn cuDeviceGetByPCIBusId(device: Out<i32>, id: In<c_char>) {
        let mut devices = 0..started()?.settings.devices;
        let wanted = Some(pci_numbers(&id.text()?).ok_or(Error::InvalidValue)?);
        let found = devices.find(|&device| pci_numbers(&device::pci_bus_id(device)) == wanted);
        device.set(found.ok_or(Error::InvalidDevice)? as i32)
    }

    fn cuDeviceTotalMem_v2(bytes: Out<usize>, device: i32) {
        checked(device)?;
        bytes.set(CAPACITY)
    }

    fn cuDeviceGetAttribute(value: Out<i32>, attribute: u32, device: i32) {
        value.set(device::attribute(checked(device)?, attribute)?)
    }

    fn cuDeviceComputeCapability(major: Out<i32>, minor: Out<i32>, device: i32) {
        checked(device)?;
        major.set(COMPUTE_CAPABILITY.0)?;
        minor.set(COMPUTE_CAPABILITY.1)
    }

    fn cuDeviceCanAccessPeer(can: Out<i32>, device: i32, peer: i32) {
        can.set((checked(device)? != checked(peer)?).into())
    }

    fn cuDeviceGetP2PAttribute(value: Out<i32>, attribute: u32, device: i32, peer: i32) {
        Error::InvalidDevice.unless(checked(device)? != checked(peer)?)?;
        match attribute {
            1 | 4 => value.set(0), // the link's rank, and access to arrays
            2 | 3 => value.set(1), // access, and atomics
            _ => Err(Error::InvalidValue),
        }
    }
}
