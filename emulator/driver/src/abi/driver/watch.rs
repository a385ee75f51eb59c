//! The emulator's own calls, which the crate `cuda-emulate-test` makes.
//!
//! Each first runs the work that is queued, without ordering it, so a watch sees exactly the work
//! that is submitted during it.

use std::ffi::{CString, c_char};

use report::settings::Check;

use super::calls;
use crate::abi::pointer::{In, Out};
use crate::runtime::{Error, runtime};

calls! {
    // `expected` is null, or the name of the check that is to find a mistake.
    fn emulatorBeginWatch(expected: In<c_char>) {
        let runtime = runtime()?;
        if !expected.is_null() {
            let name = expected.text()?;
            let check: Check = name.parse().map_err(|why| Error::InvalidValue.because(why))?;
            let why = format_args!("the test expects a finding of the check `{name}`, which is off");
            Error::NotPermitted.require(runtime.settings.checks.has(check), why)?;
        }
        runtime.flush();
        let why = "a process can have one watch at a time; do not nest them, and let `cuda-emulate` \
                   give each test a process";
        Error::IllegalState.require(runtime.reporter.watcher.begin(!expected.is_null()), why)
    }

    // The text lasts as long as the process.
    fn emulatorEndWatch(text: Out<*const c_char>) {
        let runtime = runtime()?;
        runtime.flush();
        let seen = runtime.reporter.watcher.end();
        let seen = seen.ok_or_else(|| Error::IllegalState.because("no watch has begun"))?;
        text.set(CString::new(seen).map_err(|_| Error::Unknown)?.into_raw())
    }
}
