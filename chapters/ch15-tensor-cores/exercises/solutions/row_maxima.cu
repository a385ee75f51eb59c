// A lane holds two neighbours in row lane / 4, and two in the row eight below. So it keeps two maxima
// over all the fragments, and only at the end do the four lanes of a row compare theirs. They differ
// in their last two bits, which takes two shuffles. Attention finds its maxima in just this way.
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
    float upper = -INFINITY, lower = -INFINITY;
    for (unsigned left = 0; left < n; left += 8) {
        float sums[4] = {};
        mma(sums, a_pairs, pair_at(b, left + row, column), pair_at(b, left + row, column + 8));
        upper = fmaxf(upper, fmaxf(sums[0], sums[1]));
        lower = fmaxf(lower, fmaxf(sums[2], sums[3]));
    }
    for (unsigned distance = 1; distance <= 2; distance *= 2) {
        upper = fmaxf(upper, __shfl_xor_sync(ALL_LANES, upper, distance));
        lower = fmaxf(lower, __shfl_xor_sync(ALL_LANES, lower, distance));
    }
    if (column == 0) {
        maxima[top + row] = upper;
        maxima[top + row + 8] = lower;
    }
}
