// The tensor memory accelerator (TMA) of compute capability 9.0, and the barriers that count its bytes.
#pragma once
#include "mma.cuh"

// The host's description of an array. Take it as a `const __grid_constant__` parameter, so that the
// TMA can read it where the launch put it.
struct alignas(64) TensorMap {
    unsigned long long opaque[16];
};

// A barrier in shared memory. A phase is complete when all its arrivals and all the bytes that it
// expects have come, and then the next phase begins.
struct alignas(8) Mbarrier {
    unsigned long long state;

    // One thread calls this, and the others pass a barrier of their own before they use it.
    __device__ void init(unsigned arrivals) {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;\n"
                     "fence.proxy.async;"
                     :: "r"(shared_address(this)), "r"(arrivals) : "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(shared_address(this)) : "memory");
    }

    // Arrives, and makes this phase wait for so many more bytes.
    __device__ void arrive_expecting(unsigned bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                     :: "r"(shared_address(this)), "r"(bytes) : "memory");
    }

    // Waits until the phase with this number, counted from 0, is complete. The barrier knows only
    // whether its phase is odd or even, so `phase` must be the current one or the one before.
    __device__ void wait(unsigned phase) {
        asm volatile("{\n.reg .pred complete;\n"
                     "again: mbarrier.try_wait.parity.shared.b64 complete, [%0], %1;\n"
                     "@!complete bra again;\n}"
                     :: "r"(shared_address(this)), "r"(phase % 2) : "memory");
    }
};

// Starts to copy the box whose corner is at `column` and `row` into `tile`, which must be aligned to
// 1024 bytes. What lies outside the array comes as zeros. `landed` counts the bytes of the whole box.
__device__ inline void load_box(void* tile, const TensorMap& map, int column, int row,
                                Mbarrier& landed) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3}], [%4];"
                 :: "r"(shared_address(tile)), "l"(&map), "r"(column), "r"(row),
                    "r"(shared_address(&landed))
                 : "memory");
}

// The TMA and `wgmma` see a thread's writes to shared memory only after this.
__device__ inline void proxy_fence() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

// Starts to copy `tile` to the box whose corner is at `column` and `row`. What would fall outside
// the array is dropped.
__device__ inline void store_box(const TensorMap& map, int column, int row, const void* tile) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];\n"
                 "cp.async.bulk.commit_group;"
                 :: "l"(&map), "r"(column), "r"(row), "r"(shared_address(tile)) : "memory");
}

// Waits until this thread's stores, but for the latest PENDING, have read their tiles.
template <int PENDING> __device__ void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" :: "n"(PENDING) : "memory");
}
