// Kernels for the tests of traces that use tensor cores, through the lessons' own wrappers.
// nvrtc: -arch=compute_90a
#include "mistakes.cuh"
#include "tma.cuh"
#include "wgmma.cuh"

// <<<1, 32>>>
KERNEL one_product(int *out, const int *in) {
    __shared__ alignas(16) int tile[16][8];
    for (int i = threadIdx.x; i < 16 * 8; i += 32) tile[i / 8][i % 8] = in[i];
    __syncwarp();
    unsigned a[4], b[4];
    load_matrices(a, &tile[threadIdx.x % 16][threadIdx.x / 16 * 4]);
    load_transposed_matrices(b, &tile[threadIdx.x % 16][threadIdx.x / 16 * 4]);
    float sums[4] = {};
    mma(sums, a, b[0], b[1]);
    out[threadIdx.x] = sums[0];
}

// A wrapper of the kernel's own.
__device__ void copy_in_bulk(void *to, const void *from, unsigned bytes, Mbarrier &landed) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :: "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(shared_address(&landed)) : "memory");
}

// Every group of eight rows is the same 1024 bytes.
// <<<1, 128>>>
KERNEL warpgroup_product(int *out, const int *in) {
    __shared__ alignas(1024) bf16 tile[8][64];
    __shared__ Mbarrier landed;
    if (threadIdx.x == 0) {
        landed.init(1);
        landed.arrive_expecting(sizeof tile);
        copy_in_bulk(tile, in, sizeof tile, landed);
    }
    __syncthreads();
    landed.wait(0);
    Descriptor rows = describe(tile[0]) & ~(0x3FFFull << 32);
    float sums[16][4] = {};
    begin_products();
    wgmma(sums, rows, rows, false);
    commit_products();
    wait_for_products<0>();
    pin(sums);
    out[threadIdx.x] = sums[0][0];
}
