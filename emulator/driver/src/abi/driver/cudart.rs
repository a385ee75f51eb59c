//! What the driver has for the CUDA runtime: a refusal for NVIDIA's, and two calls for our own.

use std::ffi::{CStr, c_char};

use report::tally::Count;

use crate::abi::exports;
use crate::abi::pointer::In;
use crate::host::tell_once;
use crate::runtime::{Error, Result, runtime, speak_for};

/// The undocumented table of functions without which NVIDIA's runtime does not start.
const RUNTIME_TABLE: u128 = 0x6bd5fb6c_5bf4_e74a_8987_d93912fd9df9;

const NVIDIAS_RUNTIME: &str = "emulator: the program has NVIDIA's CUDA runtime in it, as nvcc \
    links by default, and that cannot run here; build it with `cuda-emulate nvcc` in place of \
    `nvcc`, and start it with `cuda-emulate --`";

fn count_lack() -> Result<()> {
    runtime().map(|runtime| runtime.reporter.count(Count::Lacks, 1))
}

exports! { failing with Error::Unknown;
    fn cuGetExportTable(_table: usize, id: In<[u8; 16]>) {
        // Others, such as NVRTC, only try their luck, and work without a table.
        if u128::from_be_bytes(id.get()?) == RUNTIME_TABLE {
            tell_once(NVIDIAS_RUNTIME);
            count_lack()?;
        }
        Err::<(), _>(Error::NotSupported)
    }

    // Says which call of the runtime this thread is in, or with a null that it has left it.
    fn workbook_speak_for(name: *const c_char) {
        // SAFETY: the runtime gives one of its own constants, and is never unloaded.
        let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) });
        speak_for(name.and_then(|name| name.to_str().ok()));
        Ok(())
    }

    fn workbook_count_lack() {
        count_lack()
    }
}
