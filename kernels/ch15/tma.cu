// C = A Bᵀ as in `mma_swizzled`, but the TMA brings the tiles. Both maps have boxes of TILE
// rows. Launch THREADS threads for each TILE × TILE of C.
// nvrtc: -arch=compute_90
#include "tma.cuh"
#include "warp_tiles.cuh"

extern "C" __global__ void __launch_bounds__(THREADS, 2)
mma_with_tma(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b, bf16* c,
             unsigned m, unsigned n, unsigned k) {
    __shared__ alignas(1024) bf16 a_tile[TILE * DEPTH], b_tile[TILE * DEPTH];
    __shared__ Mbarrier landed;
    unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    if (threadIdx.x == 0) landed.init(1);
    __syncthreads();  // The barrier is set up before any thread waits at it.

    WarpSums sums = {};
    for (unsigned step = 0; step * DEPTH < k; step++) {
        if (threadIdx.x == 0) {
            landed.arrive_expecting(sizeof a_tile + sizeof b_tile);
            load_box(a_tile, a, step * DEPTH, top, landed);
            load_box(b_tile, b, step * DEPTH, left, landed);
        }
        landed.wait(step);
        multiply_tiles(sums, a_tile, b_tile, true);
        __syncthreads();  // All warps are done with the tiles before they are overwritten.
    }
    write_tile(sums, c, m, n, top, left);
}
