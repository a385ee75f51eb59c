//! Every call of the operating system that the driver makes, beyond what `std` has on all of them.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "not_linux.rs")]
mod layout;
mod pages;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::time::Duration;

pub use layout::{is_mapped, loaded_libraries, permits};
pub use pages::allocate;
pub use system::{at_exit, own_symbol, path_of};

/// The processor time that this thread has used. Unlike the wall clock, it ignores a busy machine.
pub fn processor_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}
