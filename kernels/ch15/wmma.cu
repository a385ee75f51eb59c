// C = A Bᵀ on tensor cores, as simply as it can be written. A has m rows of k elements, B has n rows
// of k, and all three sizes must be multiples of 16. Launch WARPS warps for each 16 rows of 16 WARPS
// columns of C.
// nvrtc: -arch=compute_80
#include <mma.h>

#include "bf16.cuh"
#include "warp.cuh"

using namespace nvcuda;

constexpr unsigned SIDE = 16;  // A fragment is SIDE × SIDE elements.
constexpr unsigned WARPS = 4;

// A warp makes one fragment of C, from fragments that it loads straight from global memory.
extern "C" __global__ void wmma_direct(const bf16* a, const bf16* b, bf16* c, unsigned m, unsigned n,
                                       unsigned k) {
    size_t top = blockIdx.y * SIDE, left = (blockIdx.x * WARPS + warp_index()) * SIDE;
    if (left >= n) return;  // A whole warp leaves, or none of it.

    wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, bf16, wmma::row_major> a_part;
    wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, bf16, wmma::col_major> b_part;
    wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (unsigned depth = 0; depth < k; depth += SIDE) {
        wmma::load_matrix_sync(a_part, a + top * k + depth, k);
        wmma::load_matrix_sync(b_part, b + left * k + depth, k);
        wmma::mma_sync(sums, a_part, b_part, sums);
    }

    // No lane knows which sums it holds, so they go through memory to be rounded to bf16.
    alignas(32) __shared__ float made[WARPS][SIDE * SIDE];
    wmma::store_matrix_sync(made[warp_index()], sums, SIDE, wmma::mem_row_major);
    __syncwarp();  // A lane reads what others stored.
    for (unsigned i = lane_index(); i < SIDE * SIDE; i += WARP_SIZE) {
        c[(top + i / SIDE) * n + left + i % SIDE] = made[warp_index()][i];
    }
}
