//! The environment variables of NVIDIA's driver that change what a program sees.

use std::env;

use report::settings::VISIBLE_DEVICES;

use super::{Error, Result, device};

/// Whether a launch waits for its own end: `CUDA_LAUNCH_BLOCKING`.
pub fn launches_block() -> bool {
    env::var("CUDA_LAUNCH_BLOCKING").is_ok_and(|value| leading_number(&value) == Some(1))
}

/// Which of the `installed` devices each ordinal stands for: `CUDA_VISIBLE_DEVICES`.
///
/// The list ends before its first entry that names no device.
pub fn visible_devices(installed: usize) -> Result<Vec<usize>> {
    let Some(list) = env::var_os(VISIBLE_DEVICES) else { return Ok((0..installed).collect()) };
    let (list, mut visible) = (list.to_string_lossy(), Vec::new());
    for device in list.split(',').map_while(|entry| named_device(entry, installed)) {
        let why =
            format_args!("{VISIBLE_DEVICES}={list:?} names device {device} twice; name it once");
        Error::InvalidDevice.require(!visible.contains(&device), why)?;
        visible.push(device);
    }
    let why = format_args!(
        "{VISIBLE_DEVICES}={list:?} hides every device; unset it, or list numbers below {installed}"
    );
    Error::NoDevice.require(!visible.is_empty(), why).map(|()| visible)
}

/// The device of a number, or the only one whose UUID starts with what follows `GPU-`.
fn named_device(entry: &str, installed: usize) -> Option<usize> {
    let Some(digits) = entry.strip_prefix("GPU-") else {
        return leading_number(entry).filter(|&device| device < installed);
    };
    let digits = digits.replace('-', "").to_lowercase();
    let mut matching = (0..installed).filter(|&device| {
        format!("{:032x}", u128::from_be_bytes(device::uuid(device))).starts_with(&digits)
    });
    matching.next().filter(|_| !digits.is_empty() && matching.next().is_none())
}

fn leading_number(text: &str) -> Option<usize> {
    text.trim_start().split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
