//! The undocumented tables of functions through which NVIDIA's own libraries reach the driver.

use super::lacking;
use crate::abi::exports;
use crate::abi::pointer::In;
use crate::runtime::Error;

/// The table without which the CUDA runtime does not start.
const RUNTIME: u128 = 0x6bd5fb6c_5bf4_e74a_8987_d93912fd9df9;

exports! { failing with Error::Unknown;
    fn cuGetExportTable(_table: usize, id: In<[u8; 16]>) {
        match u128::from_be_bytes(id.get()?) {
            RUNTIME => lacking("the CUDA runtime (libcudart), unlike the driver API,"),
            // Others, such as NVRTC, only try their luck, and work without one.
            _ => Err(Error::NotSupported),
        }
    }
}
