//! Locking that survives a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic fails only the call in which it happens, so later calls must still get the lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
