//! Checks the shape of a launch, and queues it.

use engine::{Launch, MULTIPROCESSORS, volume};

use super::device::{MAX_BLOCK, MAX_GRID, MAX_SHARED, MAX_THREADS};
use super::task::{Action, Task};
use super::{Error, Function, Handle, Result, Runtime};
use crate::host::tell_once;

/// How a program asks for a kernel to be launched.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared: usize,
    pub cluster: Option<[u32; 3]>,
    pub is_cooperative: bool,
}

/// A status, with the reason that the status alone does not give.
type Refusal = (Error, String);

fn refuse((error, why): Refusal) -> Error {
    error.because(why)
}

/// Refuses a grid or a block that is empty.
fn check_counts(&Shape { grid, block, .. }: &Shape) -> std::result::Result<(), Refusal> {
    let why = if grid.contains(&0) {
        format!(
            "a grid of {grid:?} has no blocks; round their number up, give 1 for an unused side, \
             and skip a launch that has no data"
        )
    } else if block.contains(&0) {
        format!("a block of {block:?} has no threads; give 1 for an unused side")
    } else {
        return Ok(());
    };
    Err((Error::InvalidValue, why))
}

const OTHER_CONTEXT: &str =
    "its module and the stream are of different contexts; load the module once for each device";

impl Function {
    /// How many clusters of a launch the device holds at once.
    pub fn resident_clusters(&self, shape: &Shape) -> Result<u32> {
        let cluster = check_counts(shape).and_then(|()| self.cluster_for(shape)).map_err(refuse)?;
        Ok(cluster.map_or(0, |cluster| self.resident_grid(shape) / volume(cluster) as u32))
    }

    /// The most blocks that a cluster may have, if the launch's own clusters are valid.
    pub fn largest_cluster(&self, shape: &Shape) -> Result<u32> {
        check_counts(shape).map_err(refuse)?;
        if shape.cluster.is_some() {
            self.cluster_for(shape).map_err(refuse)?;
        }
        Ok(match self.fixed_cluster() {
            _ if self.resident_grid(shape) == 0 => 0,
            Some(fixed) => volume(fixed) as u32,
            None => self.max_cluster_size(),
        })
    }

    fn resident_grid(&self, shape: &Shape) -> u32 {
        let threads = volume(shape.block).try_into().unwrap_or(u32::MAX);
        self.resident_blocks(threads, shape.dynamic_shared) * MULTIPROCESSORS
    }

    /// Checks a launch, and returns the shape of its clusters.
    fn admit(&self, shape: &Shape) -> std::result::Result<Option<[u32; 3]>, Refusal> {
        let &Shape { grid, block, dynamic_shared, .. } = shape;
        let invalid = |why| Err((Error::InvalidValue, why));
        check_counts(shape)?;
        for (what, size, limit, cure) in [
            ("grid", grid, MAX_GRID, "put the long side in x, or let each thread loop"),
            ("block", block, MAX_BLOCK, "use more and smaller blocks"),
        ] {
            if (0..3).any(|axis| size[axis] > limit[axis]) {
                return invalid(format!("a {what} is at most {limit:?}, not {size:?}; {cure}"));
            }
        }
        let (threads, most) = (volume(block), self.max_threads());
        if threads > most.into() {
            let bound = if most < MAX_THREADS { ", or raise its `__launch_bounds__`" } else { "" };
            return invalid(format!(
                "its blocks can have {most} threads, not {threads}; use more and smaller blocks{bound}"
            ));
        }
        if let Some(required) = self.kernel.required_block.filter(|&required| required != block) {
            return invalid(format!(
                "it was compiled for blocks of {required:?}, not {block:?}; launch it with those"
            ));
        }
        if dynamic_shared > self.max_dynamic_shared {
            let room = MAX_SHARED.saturating_sub(self.kernel.static_shared_bytes);
            let (most, cure) = match dynamic_shared <= room {
                true => {
                    (self.max_dynamic_shared, "raise its attribute MAX_DYNAMIC_SHARED_SIZE_BYTES")
                }
                false => (room, "that is all that a block has room for, so use smaller tiles"),
            };
            return invalid(format!(
                "it can have {most} bytes of dynamic shared memory, not {dynamic_shared}; {cure}"
            ));
        }
        let (blocks, resident) = (volume(grid), self.resident_grid(shape));
        if shape.is_cooperative && blocks > resident.into() {
            let why = format!(
                "a cooperative grid of it can have {resident} blocks, not {blocks}; launch fewer, \
                 and let each thread loop over the data"
            );
            return Err((Error::CooperativeTooLarge, why));
        }
        self.cluster_for(shape)
    }

    fn cluster_for(&self, shape: &Shape) -> std::result::Result<Option<[u32; 3]>, Refusal> {
        let invalid = |why| Err((Error::InvalidClusterSize, why));
        let (grid, most) = (shape.grid, self.max_cluster_size());
        match (shape.cluster.or(self.fixed_cluster()), self.fixed_cluster()) {
            (None, _) if self.kernel.needs_cluster => {
                invalid("it needs a cluster size; give one to `cuLaunchKernelEx`".into())
            }
            (Some(cluster), Some(fixed)) if cluster != fixed => invalid(format!(
                "its clusters are fixed at {fixed:?}, not {cluster:?}; give no cluster size"
            )),
            (Some(cluster), _) if !(1..=most.into()).contains(&volume(cluster)) => {
                invalid(format!(
                    "its clusters can have 1 to {most} blocks, not {cluster:?}; choose a size in that range"
                ))
            }
            (Some(cluster), _) if (0..3).any(|axis| grid[axis] % cluster[axis] != 0) => {
                invalid(format!(
                    "clusters of {cluster:?} do not tile a grid of {grid:?}; round the grid up"
                ))
            }
            (cluster, _) => Ok(cluster),
        }
    }
}

impl Runtime {
    pub fn launch(
        &self,
        function: &Function,
        shape: &Shape,
        arguments: Vec<u8>,
        stream: Handle,
    ) -> Result<()> {
        let (name, facts) = (&function.kernel.name, self.stream_facts(stream)?);
        // A block of one thread stands for the block that the kernel requires.
        let required = function.kernel.required_block.filter(|_| shape.block == [1; 3]);
        let shape = &Shape { block: required.unwrap_or(shape.block), ..*shape };
        let admitted = if facts.context == function.context {
            function.admit(shape)
        } else {
            Err((Error::InvalidHandle, OTHER_CONTEXT.into()))
        };
        let cluster = admitted.map_err(|(error, why)| {
            tell_once(&format!("emulator: cannot launch `{}`: {why}", report::plain_name(name)));
            // A graph without this launch would be wrong, so the refusal spoils a capture too.
            _ = self.refuse_in_capture(stream);
            error.quietly()
        })?;
        let preferences = self.state().context(facts.context)?.preferences.clone();
        let launch = Launch {
            kernel: function.kernel.clone(),
            grid: shape.grid,
            block: shape.block,
            cluster,
            dynamic_shared_bytes: shape.dynamic_shared,
            arguments,
            cooperative: shape.is_cooperative,
            heap_bytes: preferences.heap_bytes(),
            printf_bytes: preferences.printf_bytes(),
            device: facts.device,
            peers: self.state().peer_devices(facts.context),
        };
        self.state().context(facts.context)?.preferences.note_launch(function);
        self.submit(stream, Task::new(name, Action::Kernel(launch))).map(drop)
    }
}
