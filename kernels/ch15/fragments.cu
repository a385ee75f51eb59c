// One `mma`, with each lane fetching and storing its own elements. Launch one warp.
// nvrtc: -arch=compute_80
#include "bf16.cuh"
#include "mma.cuh"

// Two neighbours in a matrix whose rows have 16 elements, as one register.
__device__ unsigned pair_at(const bf16* matrix, unsigned row, unsigned column) {
    return *(const unsigned*)&matrix[row * 16 + column];
}

// C = A Bᵀ, where A is 16 × 16, B is 8 × 16, and so C is 16 × 8.
extern "C" __global__ void one_mma(const bf16* a, const bf16* b, float* c) {
    // This lane's place in every 8 × 8 matrix.
    unsigned row = threadIdx.x / 4, column = threadIdx.x % 4 * 2;

    unsigned a_pairs[4] = {pair_at(a, row, column), pair_at(a, row + 8, column),
                           pair_at(a, row, column + 8), pair_at(a, row + 8, column + 8)};
    float sums[4] = {};
    mma(sums, a_pairs, pair_at(b, row, column), pair_at(b, row, column + 8));

    *(float2*)&c[row * 8 + column] = {sums[0], sums[1]};
    *(float2*)&c[(row + 8) * 8 + column] = {sums[2], sums[3]};
}
