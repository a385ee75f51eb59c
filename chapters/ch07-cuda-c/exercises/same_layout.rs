//! This kernel multiplies `count` elements by `factor`, beginning at element `first`:
//!
//!     struct Span { unsigned first; double factor; unsigned count; };
//!     scale_span(float* a, Span span)
//!
//! The Rust struct has the same fields in the same order, and yet not the same layout.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::{CudaSlice, DeviceRepr};
use kernels::exercises::GIVEN;

// TODO: make the promise below true.
struct Span {
    first: u32,
    factor: f64,
    count: u32,
}

// SAFETY: it is plain data, laid out as the kernel's `Span` is.
unsafe impl DeviceRepr for Span {}

pub fn same_layout(lab: &Lab, a: &mut CudaSlice<f32>, first: u32, count: u32) -> Result<()> {
    let (stream, kernel) = (lab.stream(), lab.kernel(GIVEN, "scale_span")?);
    let span = Span { first, factor: 1.5, count };
    // SAFETY: the caller keeps the span inside `a`.
    unsafe { kernel.on(&stream).arg(a).arg(&span).launch(cover(count as usize, 256)) }
}
