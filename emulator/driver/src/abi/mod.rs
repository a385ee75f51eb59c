//! The C interface: the symbols that NVIDIA's libraries export.
//!
//! Each export only translates arguments and results. Its caller promises what NVIDIA's
//! documentation asks: above all, that a pointer is null or valid for what the call does with it.

mod driver;
mod libraries;
mod pointer;

use std::panic::{self, AssertUnwindSafe};

use crate::host::tell_once;

/// Exports functions whose bodies give a `Result`. Success is status 0, and a panic gives the
/// status named first, since it must not unwind into the caller.
macro_rules! exports {
    (failing with $status:expr; $(fn $name:ident $parameters:tt $body:block)*) => {
        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name $parameters -> i32 {
                $crate::abi::guard($status, &|| $body)
            }
        )*
    };
}
use exports;

/// Exports functions that say that they are missing, and return the status given first.
macro_rules! not_supported {
    ($status:expr; $($name:ident)*) => {
        $(
            #[unsafe(no_mangle)]
            extern "C" fn $name() -> i32 {
                $crate::abi::tell_missing(stringify!($name));
                $status
            }
        )*
    };
}
use not_supported;

fn guard<E: Into<i32>>(after_panic: E, body: &dyn Fn() -> Result<(), E>) -> i32 {
    let result = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(after_panic));
    result.map_or_else(Into::into, |()| 0)
}

/// Says, once, that the emulator lacks something.
fn tell_missing(what: &str) {
    tell_once(&format!("emulator: {what} is not supported"));
}
