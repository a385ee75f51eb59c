//! A very small profiler. It hears of each range from NVTX itself, as Nsight Systems would.
//!
//! NVTX is a table of function pointers. At its first call it looks for a tool to fill them in:
//! one that the environment names, or else one that is linked into the program, as this is.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::ptr::null;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use common::skip;

use crate::spans::Span;

// These numbers and the struct are from NVTX's `nvtxTypes.h`.
const CALLBACKS: u32 = 1;
const CORE_MODULE: c_int = 1;
const RANGE_START: usize = 5;
const RANGE_END: usize = 7;
const RANGE_PUSH: usize = 9;
const RANGE_POP: usize = 11;

#[repr(C)]
struct Callbacks {
    size: usize,
    /// Gives a module's table: for each function, the address of its pointer.
    table_of: unsafe extern "C" fn(c_int, &mut *const *mut *const (), &mut c_uint) -> c_int,
}

type Attach = unsafe extern "C" fn(unsafe extern "C" fn(u32) -> *const Callbacks) -> c_int;

/// The name under which NVTX looks for a tool in the program.
// SAFETY: NVTX has only a weak definition of this name, of the same type, for a tool to replace.
#[unsafe(export_name = "InitializeInjectionNvtx2_fnptr")]
static ATTACH: Attach = attach;

static IS_ATTACHED: AtomicBool = AtomicBool::new(false);

/// What NVTX has passed on from this thread. A range's id is its place in `opened`.
#[derive(Default)]
struct Record {
    opened: Vec<(String, Instant)>,
    /// A pop with nothing to close has no id.
    closed: Vec<(Option<u64>, Instant)>,
    stack: Vec<u64>,
}

thread_local! {
    static RECORD: RefCell<Record> = RefCell::default();
}

/// Puts the four functions below in NVTX's table.
unsafe extern "C" fn attach(export: unsafe extern "C" fn(u32) -> *const Callbacks) -> c_int {
    let (mut table, mut length) = (null(), 0);
    // SAFETY: every NVTX has this table with these places, and each gets a function of its type.
    unsafe {
        ((*export(CALLBACKS)).table_of)(CORE_MODULE, &mut table, &mut length);
        **table.add(RANGE_START) = start as _;
        **table.add(RANGE_END) = end as _;
        **table.add(RANGE_PUSH) = push as _;
        **table.add(RANGE_POP) = pop as _;
    }
    IS_ATTACHED.store(true, Ordering::Relaxed);
    true.into()
}

unsafe extern "C" fn start(name: *const c_char) -> u64 {
    // SAFETY: NVTX passes on the program's C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned();
    RECORD.with_borrow_mut(|record| {
        record.opened.push((name, Instant::now()));
        record.opened.len() as u64 - 1
    })
}

extern "C" fn end(id: u64) {
    RECORD.with_borrow_mut(|record| record.closed.push((Some(id), Instant::now())));
}

/// Like `pop`, this gives the range's level on the stack, counted from 0.
unsafe extern "C" fn push(name: *const c_char) -> c_int {
    // SAFETY: as in `start`.
    let id = unsafe { start(name) };
    RECORD.with_borrow_mut(|record| {
        record.stack.push(id);
        record.stack.len() as c_int - 1
    })
}

extern "C" fn pop() -> c_int {
    RECORD.with_borrow_mut(|record| {
        let id = record.stack.pop();
        record.closed.push((id, Instant::now()));
        if id.is_some() { record.stack.len() as c_int } else { -1 }
    })
}

/// Every range so far, in the order of opening. It is an error unless each was closed once.
pub fn heard() -> Result<Vec<Span>> {
    if cfg!(windows) {
        return skip("on Windows, only a profiler such as nsys can hear NVTX's ranges");
    }
    if !IS_ATTACHED.load(Ordering::Relaxed) {
        let tool = std::env::var("NVTX_INJECTION64_PATH").ok().context("NVTX was never called")?;
        return skip(format_args!("{tool} has the ranges; run without it to have them checked"));
    }
    let Record { opened, closed, .. } = RECORD.take();
    ensure!(closed.iter().all(|(id, _)| id.is_some()), "there is a pop without a push");
    let span = |(id, (name, start))| {
        let ends: Vec<_> = closed.iter().filter(|(closed, _)| *closed == Some(id)).collect();
        ensure!(ends.len() == 1, "the range `{name}` was closed {} times", ends.len());
        Ok(Span { name, start, end: ends[0].1 })
    };
    (0..).zip(opened).map(span).collect()
}
