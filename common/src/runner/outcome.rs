//! How a program ended: its verdict line, its JSON and its exit status.

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;
use serde_json::{Map, Value, json};

use crate::stop::Stop;

pub const FAILED: u8 = 1;
pub const BAD_USAGE: u8 = 2;
pub const UNABLE: u8 = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    Skipped(String),
    /// With the exit status that says whose fault it is.
    Failed(String, u8),
}

impl Verdict {
    /// The verdict on a program that returned `error`.
    pub fn of_error(error: &anyhow::Error) -> Self {
        let reason = describe(error);
        let is_out_of_memory = error.chain().any(|cause| {
            cause.downcast_ref() == Some(&DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY))
        });
        if let Some(Stop::Skip(_)) = error.downcast_ref() {
            Self::Skipped(reason)
        } else if is_out_of_memory {
            let advice = "free some of the device's memory, or try a smaller --size";
            Self::Failed(format!("an allocation failed: {reason}; {advice}"), UNABLE)
        } else {
            Self::Failed(reason, exit_status_of(error))
        }
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Passed | Self::Skipped(_) => 0,
            Self::Failed(_, status) => *status,
        }
    }

    pub fn print(&self) {
        match self {
            Self::Passed => println!("Program Passed"),
            Self::Skipped(reason) => println!("Program Skipped: {reason}"),
            Self::Failed(reason, _) => println!("{reason}\n**** Program Failed ****"),
        }
    }

    /// The fields that `--json` shows, apart from the names of the program and its device.
    pub fn to_json(&self, metrics: &Map<String, Value>) -> Value {
        let (status, reason) = match self {
            Self::Passed => ("passed", None),
            Self::Skipped(reason) => ("skipped", Some(reason)),
            Self::Failed(reason, _) => ("failed", Some(reason)),
        };
        json!({ "status": status, "reason": reason, "metrics": metrics })
    }
}

/// An error and its causes on one line, with the driver's codes in words.
pub fn describe(error: &anyhow::Error) -> String {
    let causes = error.chain().map(|cause| match cause.downcast_ref() {
        Some(driver @ DriverError(code)) => match driver.error_string() {
            Ok(text) => format!("{} ({code:?})", text.to_string_lossy()),
            Err(_) => format!("{code:?}"),
        },
        None => cause.to_string(),
    });
    causes.collect::<Vec<_>>().join(": ")
}

/// The exit status that says whose fault an error is.
pub fn exit_status_of(error: &anyhow::Error) -> u8 {
    match error.downcast_ref() {
        Some(Stop::Usage(_)) => BAD_USAGE,
        Some(Stop::Unable(_)) => UNABLE,
        Some(Stop::Skip(_)) | None => FAILED,
    }
}

/// The exit status of several programs together. A failed check matters most.
pub fn worst_status(statuses: impl IntoIterator<Item = u8>) -> u8 {
    statuses.into_iter().filter(|&status| status != 0).min().unwrap_or(0)
}
