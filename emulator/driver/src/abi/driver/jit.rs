//! The options of the calls that compile PTX. Only the logs mean anything to the emulator.

use std::ffi::c_char;

use crate::abi::pointer::{In, Out};
use crate::host::tell;
use crate::runtime::{LoadError, LoadResult, Result};

/// The `CUjit_option`s that name the logs. Each one's successor gives the log's capacity, and
/// receives the length of its text.
const INFORMATION_LOG: u32 = 3;
const ERROR_LOG: u32 = 5;

/// Where a program wants to be told why its code is refused.
#[derive(Clone, Copy, Default)]
pub struct Log(Option<Buffer>);

#[derive(Clone, Copy)]
struct Buffer {
    text: Out<c_char>,
    capacity: usize,
    /// The options' values, and which of them receives the length.
    values: Out<usize>,
    length: usize,
}

// SAFETY: a program keeps a link's options valid until it destroys the link, in whichever thread.
unsafe impl Send for Log {}

impl Log {
    /// Empties both logs among the options, and gives the one for errors.
    pub fn among(count: u32, options: In<u32>, values: Out<usize>) -> Result<Self> {
        let options = options.slice(count as usize)?;
        let find = |wanted| options.iter().position(|&option| option == wanted);
        let mut log = Self(None);
        for option in [INFORMATION_LOG, ERROR_LOG] {
            log = Self(None);
            if let (Some(text), Some(length)) = (find(option), find(option + 1)) {
                let text = values.input().cast().at(text)?;
                let capacity = values.input().at(length)? as u32 as usize;
                log = Self(Some(Buffer { text, capacity, values, length }));
                log.write("")?;
            }
        }
        Ok(log)
    }

    /// The status of an attempt to `act` on code. If the code is at fault, this says why.
    pub fn report<T>(self, act: &str, result: LoadResult<T>) -> Result<T> {
        result.or_else(|LoadError(error, why)| {
            if let Some(why) = why {
                tell(&format!("emulator: cannot {act}: {why}"));
                self.write(&why)?;
            }
            Err(error)
        })
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    fn write(self, why: &str) -> Result<()> {
        let Some(Buffer { text, capacity, values, length }) = self.0 else { return Ok(()) };
        values.set_at(length, text.set_text(why, capacity).unwrap_or(0))
    }
}
