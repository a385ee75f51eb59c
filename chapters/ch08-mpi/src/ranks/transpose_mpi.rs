//! Any MPI can send the host's memory, so a tile goes down to the host, across, and up again.
//!
//! `cargo run -p ch08-mpi --features mpi -- transpose-mpi`

use std::sync::Arc;

use anyhow::Result;
use common::Lab;
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, PinnedHostSlice};
use mpi::point_to_point::send_receive_into;

use super::transpose::{self, Courier, Exchange};

struct ThroughHost {
    sent: PinnedHostSlice<f32>,
    received: PinnedHostSlice<f32>,
    received_dev: CudaSlice<f32>,
}

impl ThroughHost {
    fn new(stream: &Arc<CudaStream>, len: usize) -> Result<Self> {
        // cudarc's default is write-combined memory, which the host reads very slowly.
        // SAFETY: each buffer is written before it is read.
        let pinned = || unsafe { stream.context().alloc_pinned_with_flags(len, 0) };
        Ok(Self { sent: pinned()?, received: pinned()?, received_dev: stream.alloc_zeros(len)? })
    }
}

impl Courier for ThroughHost {
    fn exchange(&mut self, exchange: Exchange) -> Result<&impl DevicePtr<f32>> {
        let Exchange { stream, tiles, outgoing, to, from } = exchange;
        // SAFETY: `sent` is pinned and holds a tile, and the next line waits for the copy.
        unsafe { tiles.copy(stream, outgoing, self.sent.as_mut_ptr()? as u64) }?;
        // This also waits for the last stage's upload, which was reading `received`.
        stream.synchronize()?;
        send_receive_into(self.sent.as_slice()?, &to, self.received.as_mut_slice()?, &from);
        stream.memcpy_htod(&self.received, &mut self.received_dev)?;
        Ok(&self.received_dev)
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    transpose::run(lab, ThroughHost::new)
}
