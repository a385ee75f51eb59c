//! What the emulator counts during a launch.

use std::ops::AddAssign;

use serde_json::Value;

/// Declares each counter once, as a field that is read from the record's key of the same name.
macro_rules! counters {
    ($($(#[$doc:meta])* $visibility:vis $name:ident,)*) => {
        /// What a launch did. A *request* is one warp's load, store or atomic.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Counters {
            $($(#[$doc])* $visibility $name: u64,)*
        }

        impl Counters {
            pub(super) fn read(record: &Value) -> Self {
                Self { $($name: super::number(&record[stringify!($name)]),)* }
            }
        }

        impl AddAssign for Counters {
            fn add_assign(&mut self, other: Self) {
                $(self.$name += other.$name;)*
            }
        }
    };
}

counters! {
    /// PTX instructions, counted once for each warp.
    pub warp_instructions,
    /// PTX instructions, counted once for each active thread.
    pub thread_instructions,
    /// Branches at which a warp's threads went different ways.
    pub divergent_branches,
    /// Loads from global memory.
    pub global_load_requests,
    /// The 32-byte sectors that those loads touched.
    pub global_load_sectors,
    /// Stores to global memory.
    pub global_store_requests,
    /// The 32-byte sectors that those stores touched.
    pub global_store_sectors,
    /// The fewest sectors that could hold the data of all global requests.
    global_ideal_sectors,
    /// Loads from shared memory.
    pub shared_load_requests,
    /// The passes through the banks that those loads took.
    pub shared_load_wavefronts,
    /// Stores to shared memory.
    pub shared_store_requests,
    /// The passes through the banks that those stores took.
    pub shared_store_wavefronts,
    /// The passes that all shared requests would take without bank conflicts.
    shared_ideal_wavefronts,
    /// Atomics on global memory, counted once for each warp.
    pub global_atomic_requests,
    /// The 32-byte sectors that those atomics touched.
    pub global_atomic_sectors,
    /// Atomics on global memory, counted once for each thread.
    pub global_atomics,
    /// Atomics on shared memory, counted once for each warp.
    pub shared_atomic_requests,
    /// The passes through the banks that those atomics took.
    pub shared_atomic_wavefronts,
    /// Atomics on shared memory, counted once for each thread.
    pub shared_atomics,
    /// Asynchronous copies to shared memory. Each is a global load too.
    pub async_copy_requests,
    /// The passes through the banks that those copies took.
    pub async_copy_wavefronts,
    /// The bytes that those copies brought.
    pub async_copy_bytes,
    /// Shuffles and warp reductions, counted once for each warp.
    pub shuffles,
    /// Votes and matches, counted once for each warp.
    pub votes,
    /// Lanes that the mask of a shuffle or a vote named, and whose threads ended without it.
    pub absent_lanes,
    /// Fences, counted once for each warp. No source line has a share of these.
    pub fences,
    /// The memory accesses, shuffles and votes of the longest-running thread, with those that it
    /// waited for. No source line has a share of these.
    pub longest_thread,
}

impl Counters {
    /// Loads, stores and atomics on global memory.
    pub fn global_requests(&self) -> u64 {
        self.global_load_requests + self.global_store_requests + self.global_atomic_requests
    }

    /// The 32-byte sectors that they touched.
    pub fn sectors(&self) -> u64 {
        self.global_load_sectors + self.global_store_sectors + self.global_atomic_sectors
    }

    /// Loads, stores, atomics and asynchronous copies on shared memory.
    pub fn shared_requests(&self) -> u64 {
        let writes = self.shared_store_requests + self.async_copy_requests;
        self.shared_load_requests + writes + self.shared_atomic_requests
    }

    /// Atomics on any memory, counted once for each thread.
    pub fn atomics(&self) -> u64 {
        self.global_atomics + self.shared_atomics
    }

    /// The sectors that perfect coalescing would save.
    pub(super) fn excess_sectors(&self) -> u64 {
        self.sectors().saturating_sub(self.global_ideal_sectors)
    }

    /// The wavefronts that bank conflicts added.
    pub fn bank_conflicts(&self) -> u64 {
        let writes = self.shared_store_wavefronts + self.async_copy_wavefronts;
        let wavefronts = self.shared_load_wavefronts + writes + self.shared_atomic_wavefronts;
        wavefronts.saturating_sub(self.shared_ideal_wavefronts)
    }
}

/// Each ratio is `None` if there was nothing to count.
impl Counters {
    /// Sectors per global load: 4 for 32 neighbouring `f32`s, and 32 for scattered ones.
    pub fn sectors_per_load(&self) -> Option<f64> {
        ratio(self.global_load_sectors, self.global_load_requests)
    }

    /// Sectors per global store.
    pub fn sectors_per_store(&self) -> Option<f64> {
        ratio(self.global_store_sectors, self.global_store_requests)
    }

    /// Wavefronts per shared load: for `f32`s, 1 without conflicts and 32 if all hit one bank.
    pub fn wavefronts_per_load(&self) -> Option<f64> {
        ratio(self.shared_load_wavefronts, self.shared_load_requests)
    }

    /// How many of a warp's 32 threads take part in the average instruction.
    pub fn active_lanes(&self) -> Option<f64> {
        ratio(self.thread_instructions, self.warp_instructions)
    }
}

fn ratio(amount: u64, count: u64) -> Option<f64> {
    (count > 0).then(|| amount as f64 / count as f64)
}
