//! NVTX's two kinds of range. NVTX tells the program nothing, so each call is also recorded here.

use std::cell::RefCell;
use std::time::Instant;

use anyhow::{Result, bail, ensure};

use crate::spans::Span;

/// What this thread has told NVTX. A range's id is its place in `opened`.
#[derive(Default)]
struct Record {
    opened: Vec<(String, Instant)>,
    closed: Vec<(usize, Instant)>,
    stack: Vec<usize>,
}

thread_local! {
    static RECORD: RefCell<Record> = RefCell::default();
}

impl Record {
    fn open(&mut self, name: &str) -> usize {
        self.opened.push((name.into(), Instant::now()));
        self.opened.len() - 1
    }

    fn close(&mut self, id: usize) {
        self.closed.push((id, Instant::now()));
    }
}

/// Opens a range inside the last one that this thread pushed.
pub fn push(name: &str) {
    nvtx::range_push!("{name}");
    RECORD.with_borrow_mut(|record| {
        let id = record.open(name);
        record.stack.push(id);
    });
}

/// Closes the last range that this thread pushed.
pub fn pop() -> Result<()> {
    nvtx::range_pop!();
    RECORD.with_borrow_mut(|record| {
        let Some(id) = record.stack.pop() else { bail!("there is a pop without a push") };
        record.close(id);
        Ok(())
    })
}

/// A range that belongs to no stack, and ends when it is dropped.
#[must_use = "the range ends when this is dropped"]
pub struct Range {
    pub id: usize,
    _guard: nvtx::RangeGuard,
}

impl Range {
    pub fn start(name: &str) -> Self {
        Self { _guard: nvtx::range!("{name}"), id: RECORD.with_borrow_mut(|r| r.open(name)) }
    }
}

impl Drop for Range {
    fn drop(&mut self) {
        RECORD.with_borrow_mut(|record| record.close(self.id));
    }
}

/// Every range so far, in the order of opening. It is an error unless each was closed once.
pub fn recorded() -> Result<Vec<Span>> {
    let Record { opened, closed, .. } = RECORD.take();
    let span = |(id, (name, start))| {
        let ends: Vec<_> = closed.iter().filter(|(closed, _)| *closed == id).collect();
        ensure!(ends.len() == 1, "the range `{name}` was closed {} times", ends.len());
        Ok(Span { name, start, end: ends[0].1 })
    };
    opened.into_iter().enumerate().map(span).collect()
}
