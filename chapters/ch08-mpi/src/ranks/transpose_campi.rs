//! A CUDA-aware MPI takes device addresses, so a tile is packed on the device and sent from there.
//!
//! `cargo run -p ch08-mpi --features mpi -- transpose-campi`

use std::ffi::c_int;

use algorithms::upload_shareable;
use anyhow::Result;
use common::Lab;
use cudarc::driver::{DevicePtr, DevicePtrMut};
use libloading::os::unix::Library;
use mpi::datatype::{DynBuffer, DynBufferMut};
use mpi::point_to_point::send_receive_into;
use mpi::traits::*;

use super::transpose::{self, Courier, Exchange};

struct Direct<Buffer> {
    sent: Buffer,
    received: Buffer,
}

impl<Buffer> Direct<Buffer> {
    fn new(buffer: impl Fn() -> Result<Buffer>) -> Result<Self> {
        Ok(Self { sent: buffer()?, received: buffer()? })
    }
}

impl<Buffer: DevicePtr<f32> + DevicePtrMut<f32>> Courier for Direct<Buffer> {
    fn exchange(&mut self, exchange: Exchange) -> Result<&impl DevicePtr<f32>> {
        let Exchange { stream, tiles, outgoing, to, from } = exchange;
        tiles.pack(stream, outgoing, &mut self.sent)?;
        // MPI knows nothing of streams. The packing must be over before it reads `sent`, and the
        // last stage's transpose before it overwrites `received`.
        stream.synchronize()?;

        let (len, float) = (self.sent.len().try_into()?, f32::equivalent_datatype());
        let sent = self.sent.device_ptr(stream).0 as *const f32;
        let received = self.received.device_ptr_mut(stream).0 as *mut f32;
        // SAFETY: both buffers hold `len` floats, in memory that this MPI can use.
        let (sent, mut received) = unsafe {
            (DynBuffer::from_raw(sent, len, float), DynBufferMut::from_raw(received, len, float))
        };
        send_receive_into(&sent, &to, &mut received, &from);
        Ok(&self.received)
    }
}

/// Open MPI and MPICH can be asked. An MPI that lacks the function is taken to say no.
fn mpi_is_cuda_aware() -> bool {
    type Query = unsafe extern "C" fn() -> c_int;
    // SAFETY: that is the function's type in both.
    unsafe { Library::this().get::<Query>("MPIX_Query_cuda_support").is_ok_and(|ask| ask() != 0) }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    if mpi_is_cuda_aware() && !lab.is_emulated() {
        println!("MPI is CUDA-aware, so it gets device buffers");
        return transpose::run(lab, |stream, len| {
            Direct::new(|| upload_shareable(stream, &vec![-1.0; len]))
        });
    }
    println!("MPI cannot use this device's memory, so it gets managed buffers");
    transpose::run(lab, |stream, len| {
        // SAFETY: each buffer is written before it is read.
        Direct::new(|| Ok(unsafe { stream.context().alloc_unified::<f32>(len, true) }?))
    })
}
