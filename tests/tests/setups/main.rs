//! The set-ups that people really have. Each ends in a pass, or in one message with cause and cure.

#[cfg(target_os = "linux")]
mod cache;
#[cfg(target_os = "linux")]
mod checkout;
#[cfg(target_os = "linux")]
mod commands;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod libraries;
#[cfg(target_os = "linux")]
mod processes;

tests::ignored_off_linux!(cache, checkout, drivers, faults, libraries, processes);
