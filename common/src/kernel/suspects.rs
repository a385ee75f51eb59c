//! The kernels that were launched last. A GPU reports a fault late, and does not say whose it is.

use std::sync::{Mutex, MutexGuard, PoisonError};

const MOST: usize = 4;

fn latest_first() -> MutexGuard<'static, Vec<String>> {
    static KERNELS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    KERNELS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add(kernel: &str) {
    let mut kernels = latest_first();
    match kernels.iter().position(|known| known == kernel) {
        Some(place) => kernels[..=place].rotate_right(1),
        None => kernels.insert(0, kernel.into()),
    }
    kernels.truncate(MOST);
}

/// Such as "kernel `b`, or `a` before it,".
pub fn describe() -> String {
    let names: Vec<_> = latest_first().iter().map(|name| format!("`{name}`")).collect();
    match names.split_first() {
        None => "a kernel".into(),
        Some((last, [])) => format!("kernel {last}"),
        Some((last, earlier)) => format!("kernel {last}, or {} before it,", earlier.join(" or ")),
    }
}
