//! The two calls that the emulator's `libcuda` has, and NVIDIA's has not.

use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::LazyLock;

use libloading::Library;

const DRIVER: &str = if cfg!(windows) {
    "cuda.dll"
} else if cfg!(target_os = "macos") {
    "libcuda.dylib"
} else {
    "libcuda.so.1"
};

struct Calls {
    begin: unsafe extern "C" fn(expected_check: *const c_char) -> i32,
    end: unsafe extern "C" fn(seen: *mut *const c_char) -> i32,
    _driver: Library,
}

// SAFETY: the driver is the library that the test loads anyway, and the calls have these types.
static CALLS: LazyLock<Option<Calls>> = LazyLock::new(|| unsafe {
    let driver = Library::new(DRIVER).ok()?;
    let begin = *driver.get("emulatorBeginWatch").ok()?;
    let end = *driver.get("emulatorEndWatch").ok()?;
    Some(Calls { begin, end, _driver: driver })
});

pub fn is_possible() -> bool {
    CALLS.is_some()
}

/// While this lasts, the emulator counts, and keeps the findings if one is expected.
pub struct Watch(&'static Calls);

/// What happened during a watch.
pub struct Seen {
    /// Words such as `shuffles=5`.
    counts: String,
    pub findings: String,
}

impl Watch {
    #[track_caller]
    pub fn begin(expected_check: Option<&CStr>) -> Option<Self> {
        let calls = CALLS.as_ref()?;
        // SAFETY: the call takes a string or null.
        let status = unsafe { (calls.begin)(expected_check.map_or(ptr::null(), CStr::as_ptr)) };
        assert!(status == 0, "the emulator cannot watch this test, and has said why");
        Some(Self(calls))
    }

    pub fn end(self) -> Seen {
        let mut text = ptr::null();
        // SAFETY: if the call succeeds, it has given a string that lasts.
        let text = unsafe {
            assert!((self.0.end)(&mut text) == 0, "the emulator has lost this test's watch");
            CStr::from_ptr(text).to_string_lossy()
        };
        let (counts, findings) = text.split_once('\n').unwrap_or_default();
        Seen { counts: counts.into(), findings: findings.into() }
    }
}

impl Seen {
    pub fn count(&self, name: &str) -> u64 {
        let read = |word: &str| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok();
        let count = self.counts.split(' ').find_map(read);
        count.unwrap_or_else(|| panic!("the emulator has no counter `{name}`; update cuda-emulate"))
    }
}
