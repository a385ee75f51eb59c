//! Starting the ranks, and bringing their verdicts together. `runner.rs` calls these.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, mem, thread};

use anyhow::{Context, Result};
use mpi::environment::Universe;
use mpi::request::StaticScope;
use mpi::topology::SimpleCommunicator;
use mpi::traits::*;

/// Where Open MPI, MPICH and Slurm tell a process its rank.
const RANK_VARIABLES: [&str; 3] = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"];

/// What Open MPI needs to hear on a laptop or in a container. The user's own settings come first.
const LAUNCH_SETTINGS: [(&str, &str); 6] = [
    // There may be more ranks than cores (versions 4 and 5).
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
    ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
    // A container's only user is often root.
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
    // Ranks in a container may not read each other's memory directly.
    ("OMPI_MCA_btl_vader_single_copy_mechanism", "none"),
    // The verdict already says why the exit status is not 0.
    ("OMPI_MCA_orte_execute_quiet", "1"),
];

/// How long a rank that has broken off waits for the others, which may be waiting for it.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long it then listens for a lower rank that has given up too.
const GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(1);

pub struct Job {
    /// Apart from the world, so that a verdict is never taken for a program's message.
    verdicts: SimpleCommunicator,
    /// Dropping this finalises MPI.
    _universe: Universe,
}

impl Job {
    /// Returns in only the lowest of the ranks that give up together, so that there is one verdict.
    /// The others stay here until that rank ends the job.
    fn defer_to_lower_ranks(&self) {
        for rank in self.verdicts.rank() + 1..self.verdicts.size() {
            // A rank that has not given up never receives this, so it cannot be waited for.
            mem::forget(self.verdicts.process_at_rank(rank).immediate_send(StaticScope, &0u8));
        }
        let start = Instant::now();
        while self.verdicts.any_process().immediate_probe().is_some() || start.elapsed() < GRACE {
            thread::sleep(POLL);
        }
    }

    /// This process's rank, if a launcher started it.
    pub fn rank() -> Option<usize> {
        RANK_VARIABLES.iter().find_map(|name| env::var(name).ok()?.parse().ok())
    }

    /// A command that starts `count` ranks of the program that is added to it.
    pub fn mpirun(count: usize) -> Command {
        let mut mpirun = Command::new("mpirun");
        mpirun.args(["-n", &count.to_string()]);
        mpirun.envs(LAUNCH_SETTINGS.into_iter().filter(|(name, _)| env::var_os(name).is_none()));
        mpirun
    }

    /// Joins the other ranks, until the result is dropped.
    pub fn join() -> Result<Self> {
        let universe = mpi::initialize().context("MPI has already been started")?;
        Ok(Self { verdicts: universe.world().duplicate(), _universe: universe })
    }

    /// Waits for all ranks, and says whether they came. Only an `impatient` rank gives up, and
    /// if several do, only one of them returns.
    pub fn barrier(&self, impatient: bool) -> bool {
        let (mut barrier, start) = (self.verdicts.immediate_barrier(), Instant::now());
        while let Err(pending) = barrier.test() {
            if impatient && start.elapsed() > PATIENCE {
                // MPI cannot cancel a barrier, and dropping its request would panic.
                mem::forget(pending);
                self.defer_to_lower_ranks();
                return false;
            }
            barrier = pending;
            thread::sleep(POLL);
        }
        true
    }

    /// Every rank's `text`, in the order of their ranks.
    pub fn all_gather(&self, text: &str) -> Vec<String> {
        let from = |rank| {
            let (root, mut bytes) = (self.verdicts.process_at_rank(rank), text.as_bytes().to_vec());
            let mut len = bytes.len();
            root.broadcast_into(&mut len);
            bytes.resize(len, 0);
            // Open MPI refuses the address of an empty vector.
            if len > 0 {
                root.broadcast_into(&mut bytes[..]);
            }
            String::from_utf8_lossy(&bytes).into_owned()
        };
        (0..self.verdicts.size()).map(from).collect()
    }

    /// Ends all ranks.
    pub fn abort(&self, status: u8) -> ! {
        self.verdicts.abort(status.into())
    }
}
