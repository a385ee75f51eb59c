//! Rust may reorder fields to save padding, and here it made 16 bytes of what C++ lays out in 24.
//! #[repr(C)] asks for C's rules. That is part of what `unsafe impl DeviceRepr` promises, and no
//! compiler checks it.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::{CudaSlice, DeviceRepr};
use kernels::exercises::GIVEN;

#[repr(C)]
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
