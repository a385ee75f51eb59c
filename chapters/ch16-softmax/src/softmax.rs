//! The host's side of every version of softmax.

use std::sync::Arc;

use anyhow::Result;
use common::{Kernel, Module, shape, skip};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::{CudaContext, CudaSlice, CudaStream, LaunchConfig};
use kernels::ch16::{SOFTMAX, SOFTMAX_CLUSTER, SOFTMAX_SHARED};

/// The threads in a block of `softmax.cu`, and of `softmax_shared.cu`.
const BLOCK: usize = 512;
const SHARED_BLOCK: usize = 1024;

/// The constants of `softmax_cluster.cu`.
const CLUSTER_BLOCKS: usize = 8;
const CLUSTER_BLOCK: usize = 128;
const HELD_BY_THREAD: usize = 13 * 4;
const LINE: usize = 32;

/// The longest row that a cluster holds, wherever in a cache line it starts.
pub const CLUSTER_COLUMNS: usize = CLUSTER_BLOCKS * CLUSTER_BLOCK * HELD_BY_THREAD - LINE;

#[derive(Clone, Copy)]
pub enum Version {
    Naive,
    Thread,
    Warp,
    Block,
    Online,
    Shared,
    Cluster,
}

impl Version {
    pub fn name(self) -> &'static str {
        match self {
            Self::Naive => "softmax_naive",
            Self::Thread => "softmax_thread",
            Self::Warp => "softmax_warp",
            Self::Block => "softmax_block",
            Self::Online => "softmax_online",
            Self::Shared => "softmax_shared",
            Self::Cluster => "softmax_cluster",
        }
    }
}

/// A kernel that is ready for rows of one length.
pub struct Softmax {
    kernel: Kernel,
    version: Version,
    columns: usize,
}

impl Softmax {
    /// The error is a skip if this version cannot hold such a row, or the GPU is too old for it.
    pub fn new(context: &Arc<CudaContext>, version: Version, columns: usize) -> Result<Self> {
        let source = match version {
            Version::Shared => SOFTMAX_SHARED,
            Version::Cluster => SOFTMAX_CLUSTER,
            _ => SOFTMAX,
        };
        let kernel = Module::load(context, source)?.kernel(version.name())?;
        let most = match version {
            Version::Shared => {
                let all =
                    context.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
                let free = all - kernel.shared_size_bytes()?;
                kernel.set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, free)?;
                usize::try_from(free)? / size_of::<f32>()
            }
            Version::Cluster => CLUSTER_COLUMNS,
            _ => usize::MAX,
        };
        if columns > most {
            return skip(format_args!("it holds at most {most} columns, and there are {columns}"));
        }
        Ok(Self { kernel, version, columns })
    }

    /// Queues the softmax of each row of `logits`.
    pub fn launch(
        &self,
        stream: &CudaStream,
        logits: &CudaSlice<f32>,
        out: &mut CudaSlice<f32>,
    ) -> Result<()> {
        let (rows, columns) = (logits.len() / self.columns, self.columns);
        assert!(logits.len() == rows * columns && out.len() == rows * columns);
        let config = match self.version {
            Version::Naive | Version::Thread => shape(rows.div_ceil(BLOCK), BLOCK),
            Version::Warp => shape(rows.div_ceil(BLOCK / 32), BLOCK),
            Version::Block | Version::Online => shape(rows, BLOCK),
            Version::Shared => {
                let shared_mem_bytes = (columns * size_of::<f32>()).try_into()?;
                LaunchConfig { shared_mem_bytes, ..shape(rows, SHARED_BLOCK) }
            }
            Version::Cluster => shape(rows * CLUSTER_BLOCKS, CLUSTER_BLOCK),
        };
        let launch = self.kernel.on(stream).arg(logits).arg(out).arg(&rows).arg(&columns);
        // SAFETY: both buffers are `rows` whole rows, and `new` made sure that a row can be held.
        unsafe { launch.launch(config) }
    }

    /// Uploads the logits, and gives their probabilities.
    pub fn of(&self, stream: &Arc<CudaStream>, logits: &[f32]) -> Result<Vec<f32>> {
        let mut out = vec![-1.0; logits.len()]; // No probability is negative, so this is poison.
        let (logits_dev, mut out_dev) = (stream.clone_htod(logits)?, stream.clone_htod(&out)?);
        self.launch(stream, &logits_dev, &mut out_dev)?;
        stream.memcpy_dtoh(&out_dev, &mut out)?;
        Ok(out)
    }
}
