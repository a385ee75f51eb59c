//! What is where in this process, on macOS and Windows.

use std::ptr;

/// Whether this process has memory at all of the `len` bytes from `address`. Both systems reserve
/// ranges that hold nothing, so only what can be read counts.
pub fn is_mapped(address: u64, len: usize) -> bool {
    permits(address, len, false)
}

/// Whether this process may read all of the `len` bytes from `address`, and write them if `writes`.
pub fn permits(address: u64, len: usize, writes: bool) -> bool {
    let mut next = address as usize;
    let Some(end) = next.checked_add(len) else { return false };
    while next < end {
        match region::query(ptr::without_provenance::<u8>(next)) {
            Ok(found) if found.is_readable() && (!writes || found.is_writable()) => {
                next = found.as_range().end;
            }
            _ => return false,
        }
    }
    true
}

/// The libraries whose names tell which version a program wants. Only Linux gets such names.
pub fn loaded_libraries() -> Vec<String> {
    Vec::new()
}
