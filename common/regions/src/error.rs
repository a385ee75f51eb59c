//! What can go wrong.

use std::fmt::{self, Display};

use cudarc::driver::DriverError;

/// The result of anything that an [`Offload`](crate::Offload) does.
pub type Result<T> = std::result::Result<T, Error>;

/// A misuse of the present table, or a failure of the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The array has no copy on the device.
    Absent,
    /// Only part of the array has a copy on the device.
    PartlyPresent,
    /// The array has a copy already, so it cannot be mapped to another.
    AlreadyPresent,
    /// The array was not entered, so it cannot exit.
    NotEntered,
    /// The array is not one that was mapped, or is still in use.
    NotUnmappable,
    /// The host's and the device's arrays have different lengths.
    LengthsDiffer {
        /// The elements on the host.
        host: usize,
        /// The elements on the device.
        device: usize,
    },
    /// The call can only be made on a device, and a false condition rules that out.
    Disabled,
    /// The driver failed.
    Driver(DriverError),
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Absent => "the array is not on the device; put this call inside a region for it",
            Self::PartlyPresent => "only part of the array is on the device",
            Self::AlreadyPresent => "the array is on the device already",
            Self::NotEntered => "the array exits more often than it has entered",
            Self::NotUnmappable => "only a whole mapped array that nothing uses can be unmapped",
            Self::LengthsDiffer { host, device } => {
                return write!(f, "the host array has {host} elements and the device's {device}");
            }
            Self::Disabled => "this needs the device, but its condition is false",
            Self::Driver(_) => "a call to the driver failed",
        })
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Driver(error) = self { Some(error) } else { None }
    }
}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        Self::Driver(error)
    }
}
