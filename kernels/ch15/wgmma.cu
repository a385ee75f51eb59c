// C = A Bᵀ as in `mma_with_tma`, but the tensor cores read the tiles themselves. Both maps have boxes
// of TILE rows. Launch two warpgroups for each TILE × TILE of C.
// nvrtc: -arch=compute_90a
#include "sums.cuh"
#include "swizzle.cuh"
#include "tma.cuh"
#include "wgmma.cuh"

constexpr unsigned TILE = 128;  // Each warpgroup makes 64 of the rows.

extern "C" __global__ void __launch_bounds__(2 * WARPGROUP, 2)
wgmma_tiled(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b, bf16* c,
            unsigned m, unsigned n, unsigned k) {
    __shared__ alignas(1024) bf16 a_tile[TILE * DEPTH], b_tile[TILE * DEPTH];
    __shared__ Mbarrier landed;
    unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    if (threadIdx.x == 0) landed.init(1);
    __syncthreads();  // The barrier is set up before any thread waits at it.

    const bf16* a_rows = a_tile + threadIdx.x / WARPGROUP * 64 * DEPTH;
    float sums[TILE / 8][4] = {};
    for (unsigned step = 0; step * DEPTH < k; step++) {
        if (threadIdx.x == 0) {
            landed.arrive_expecting(sizeof a_tile + sizeof b_tile);
            load_box(a_tile, a, step * DEPTH, top, landed);
            load_box(b_tile, b, step * DEPTH, left, landed);
        }
        landed.wait(step);
        begin_products();
        for (unsigned depth = 0; depth < DEPTH; depth += 16) {
            wgmma(sums, describe(a_rows + depth), describe(b_tile + depth), true);
        }
        commit_products();
        wait_for_products<0>();
        __syncthreads();  // Both warpgroups are done with the tiles before they are overwritten.
    }
    pin(sums);
    write_sums(sums, c, m, n, top + 16 * warp_index(), left);
}
