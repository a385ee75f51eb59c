// Write the greatest element of each row of A Bᵀ, and never store that product. A has 16 rows for each
// block and B has n rows, a multiple of 8. Both have 16 columns. A block is one warp.
//
// Use no shared memory and no atomics: the sums are in registers, and you know whose.
// nvrtc: -arch=compute_80
#include <math.h>

#include "bf16.cuh"
#include "mma.cuh"
#include "warp.cuh"

__device__ unsigned pair_at(const bf16* matrix, unsigned row, unsigned column) {
    return *(const unsigned*)&matrix[row * 16 + column];
}

extern "C" __global__ void row_maxima(float* maxima, const bf16* a, const bf16* b, unsigned n) {
    unsigned top = blockIdx.x * 16, row = threadIdx.x / 4, column = threadIdx.x % 4 * 2;
    unsigned a_pairs[4] = {pair_at(a, top + row, column), pair_at(a, top + row + 8, column),
                           pair_at(a, top + row, column + 8), pair_at(a, top + row + 8, column + 8)};
    for (unsigned left = 0; left < n; left += 8) {
        float sums[4] = {};
        mma(sums, a_pairs, pair_at(b, left + row, column), pair_at(b, left + row, column + 8));
        // TODO: to which rows do these four sums belong?
    }
    // TODO: which other lanes have seen a part of those rows?
}
