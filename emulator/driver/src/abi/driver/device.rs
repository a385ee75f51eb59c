//! Devices.

use std::ffi::c_char;

use engine::memory::CAPACITY;

use super::{calls, require};
use crate::abi::pointer::{In, Out};
use crate::runtime::device::{self, COMPUTE_CAPABILITY, NAME};
use crate::runtime::{Error, Result, started};

fn checked(ordinal: i32) -> Result<usize> {
    started()?.device(ordinal)
}

/// A device's number among all that are installed, which `CUDA_VISIBLE_DEVICES` does not change.
fn installed(ordinal: i32) -> Result<usize> {
    Ok(started()?.visible[checked(ordinal)?])
}

fn put_text(buffer: Out<c_char>, capacity: i32, text: &str) -> Result<()> {
    buffer.set_text(text, capacity.try_into().unwrap_or(0)).map(drop)
}

/// The numbers in `[domain:]bus:device[.function]`.
fn pci_numbers(id: &str) -> Option<Vec<u32>> {
    let fields = id.split('.').next()?.rsplit(':').chain(["0"]).take(3);
    fields.map(|field| u32::from_str_radix(field, 16).ok()).collect()
}

calls! {
    fn cuDeviceGetCount(count: Out<i32>) {
        count.set(started()?.visible.len() as i32)
    }

    fn cuDeviceGet(device: Out<i32>, ordinal: i32) {
        device.set(checked(ordinal)? as i32)
    }

    fn cuDeviceGetName(name: Out<c_char>, capacity: i32, device: i32) {
        checked(device)?;
        put_text(name, capacity, NAME)
    }

    fn cuDeviceGetUuid_v2 | cuDeviceGetUuid(uuid: Out<[u8; 16]>, device: i32) {
        uuid.set(device::uuid(installed(device)?))
    }

    fn cuDeviceGetPCIBusId(id: Out<c_char>, capacity: i32, device: i32) {
        put_text(id, capacity, &device::pci_bus_id(installed(device)?))
    }

    fn cuDeviceGetByPCIBusId(device: Out<i32>, id: In<c_char>) {
        let (mut devices, id) = (started()?.visible.iter(), id.text()?);
        let wanted = pci_numbers(&id);
        require(wanted.is_some(), format_args!("`{id}` is no PCI id; write it as 0000:01:00.0"))?;
        let found = devices.position(|&device| pci_numbers(&device::pci_bus_id(device)) == wanted);
        let why = format_args!("no device is at {id}; `cuDeviceGetPCIBusId` says where one is");
        device.set(found.ok_or_else(|| Error::InvalidDevice.because(why))? as i32)
    }

    fn cuDeviceTotalMem_v2(bytes: Out<usize>, device: i32) {
        checked(device)?;
        bytes.set(CAPACITY)
    }

    fn cuDeviceGetAttribute(value: Out<i32>, attribute: u32, device: i32) {
        value.set(device::attribute(installed(device)?, attribute)?)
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
        let why = "a device is not its own peer; give two different ones";
        Error::InvalidDevice.require(checked(device)? != checked(peer)?, why)?;
        match attribute {
            1 | 4 | 5 => value.set(0), // the link's rank, access to arrays, and partial atomics
            2 | 3 => value.set(1), // access, and atomics
            _ => Err(Error::no_such("CUdevice_P2PAttribute", attribute)),
        }
    }
}
