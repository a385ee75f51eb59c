//! Six streams each upload a chunk, add 1 to it and download it, so copies run beside kernels.
//!
//! `cargo run -p ch04-streams -- pipeline`

use std::iter::zip;

use anyhow::Result;
use common::{Bytes, Lab};
use cudarc::driver::PinnedHostSlice;

use crate::loops::{self, Array, Loops, counting};
use crate::stream::{Kind, Stream};
use crate::timeline::Timeline;

const CHUNKS: usize = 6;

/// A piece of the array, and the stream that sees it through.
struct Chunk {
    /// Pinned, so that a copy returns before it is done.
    host: PinnedHostSlice<f32>,
    device: Array,
    stream: Stream,
}

impl Chunk {
    fn new(lab: &Lab, values: &[f32]) -> Result<Self> {
        // SAFETY: the next line writes every element. Flags of 0 ask for ordinary cached memory.
        let mut host = unsafe { lab.context().alloc_pinned_with_flags(values.len(), 0) }?;
        host.as_mut_slice()?.copy_from_slice(values);
        // The zeros are written in the null stream, which a blocking stream waits for.
        let device = lab.stream().alloc_zeros(values.len())?;
        Ok(Self { host, device, stream: Stream::new(lab, Kind::Blocking)? })
    }
}

fn increment(lab: &mut Lab, loops: &Loops, what: &str, a: &[f32]) -> Result<Timeline> {
    let pieces = a.chunks(a.len() / CHUNKS);
    let mut chunks: Vec<_> = pieces.map(|piece| Chunk::new(lab, piece)).collect::<Result<_>>()?;

    let mut timeline = Timeline::new(lab)?;
    for (i, Chunk { host, device, stream }) in zip(1.., &mut chunks) {
        timeline.note(format!("upload {i}"), stream, |s| Ok(s.memcpy_htod(host, device)?))?;
        timeline.note(format!("add {i}"), stream, |s| loops.add_value(s, device, 1.0))?;
        timeline.note(format!("download {i}"), stream, |s| Ok(s.memcpy_dtoh(device, host)?))?;
    }

    let mut results = Vec::new();
    for chunk in &chunks {
        // With event tracking off, `as_slice` does not wait for the download by itself.
        chunk.stream.synchronize()?;
        results.extend(chunk.host.as_slice()?);
    }
    lab.check_all(what, &results, a.iter().map(|a| a + 1.0));
    Ok(timeline)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.needs(|n| Bytes { host: 80 * n, device: 24 * n });
    let (loops, n) = loops::set_up(lab)?;
    increment(lab, &loops, "a ramp + 1", &Vec::from_iter(counting(CHUNKS * n)))?;
    let timeline = increment(lab, &loops, "ones + 1", &vec![1.0; CHUNKS * n])?;
    // No chunk waits for another.
    timeline.check_steps(lab, &[1, 2, 3].repeat(CHUNKS))?;
    timeline.draw(lab)?;
    Ok(())
}
