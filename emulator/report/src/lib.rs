//! What the emulator is told and what it tells. Its writer and its readers share these types.

mod counters;
mod fields;
mod finding;
#[cfg(all(windows, target_env = "gnu"))]
mod mingw;
#[doc(hidden)]
pub mod profile;
pub mod record;
pub mod settings;
mod symbol;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod tally;
pub mod timeline;
pub mod trace;

pub use counters::Counters;
pub use finding::{Finding, Place};
pub use symbol::{is_symbol_of, plain_name};

/// "1 byte", or "4 bytes".
pub fn count_bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}
