//! What the emulator counts during a launch.

use std::ops::AddAssign;

/// Declares each counter once, as a field and as the key of that name in a record.
macro_rules! counters {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What a launch did. A *request* is one warp's load, store or atomic.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Counters {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Counters {
            /// Each counter's name and value.
            pub fn named(&self) -> impl Iterator<Item = (&'static str, u64)> {
                [$((stringify!($name), self.$name),)*].into_iter()
            }

            pub(crate) fn from_names(value: impl Fn(&str) -> u64) -> Self {
                Self { $($name: value(stringify!($name)),)* }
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
    warp_instructions,
    /// PTX instructions, counted once for each active thread.
    thread_instructions,
    /// Branches at which a warp's threads went different ways.
    divergent_branches,
    /// Loads from global memory.
    global_load_requests,
    /// The 32-byte sectors that those loads touched.
    global_load_sectors,
    /// Stores to global memory.
    global_store_requests,
    /// The 32-byte sectors that those stores touched.
    global_store_sectors,
    /// The fewest sectors that could hold the data of all global requests.
    global_ideal_sectors,
    /// Loads from shared memory.
    shared_load_requests,
    /// The passes through the banks that those loads took.
    shared_load_wavefronts,
    /// Stores to shared memory.
    shared_store_requests,
    /// The passes through the banks that those stores took.
    shared_store_wavefronts,
    /// The passes that all shared requests would take without bank conflicts.
    shared_ideal_wavefronts,
    /// Atomics on global memory, counted once for each warp.
    global_atomic_requests,
    /// The 32-byte sectors that those atomics touched.
    global_atomic_sectors,
    /// Atomics on global memory, counted once for each thread.
    global_atomics,
    /// Atomics on shared memory, counted once for each warp.
    shared_atomic_requests,
    /// The passes through the banks that those atomics took.
    shared_atomic_wavefronts,
    /// Atomics on shared memory, counted once for each thread.
    shared_atomics,
    /// Those of all the atomics with which cooperative groups wait for each other.
    group_atomics,
    /// Asynchronous copies to shared memory. Each is a global load too.
    async_copy_requests,
    /// The passes through the banks that those copies took.
    async_copy_wavefronts,
    /// The bytes that those copies brought.
    async_copy_bytes,
    /// The bytes that bulk copies moved, with or without a tensor map.
    bulk_copy_bytes,
    /// Products on tensor cores, counted once for each warp.
    matrix_products,
    /// The multiply-adds in those products.
    matrix_multiply_adds,
    /// Shuffles and warp reductions, counted once for each warp.
    shuffles,
    /// Votes and matches, counted once for each warp.
    votes,
    /// Lanes that the mask of a shuffle or a vote named, and whose threads ended without it.
    absent_lanes,
    /// Fences, counted once for each warp. No source line has a share of these.
    fences,
    /// The memory accesses, shuffles and votes of the longest-running thread, with those that it
    /// waited for. No source line has a share of these.
    longest_thread,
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
    pub fn excess_sectors(&self) -> u64 {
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
