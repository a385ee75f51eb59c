// C = max(A Bᵀ + bias, 0), where the bias has an element for each column. A and B have 16 columns. A
// block of one warp makes 16 rows of C, which has n columns, a multiple of 8.
//
// It is right, but it writes C twice and reads it once. Write it once, and use no shared memory.
// nvrtc: -arch=compute_80
#include "bf16.cuh"
#include "mma.cuh"

__device__ unsigned pair_at(const bf16* matrix, unsigned row, unsigned column) {
    return *(const unsigned*)&matrix[row * 16 + column];
}

extern "C" __global__ void fused_relu(float* c, const bf16* a, const bf16* b, const float* bias,
                                      unsigned n) {
    unsigned top = blockIdx.x * 16, row = threadIdx.x / 4, column = threadIdx.x % 4 * 2;
    unsigned a_pairs[4] = {pair_at(a, top + row, column), pair_at(a, top + row + 8, column),
                           pair_at(a, top + row, column + 8), pair_at(a, top + row + 8, column + 8)};
    for (unsigned left = 0; left < n; left += 8) {
        float sums[4] = {};
        mma(sums, a_pairs, pair_at(b, left + row, column), pair_at(b, left + row, column + 8));
        *(float2*)&c[(top + row) * n + left + column] = {sums[0], sums[1]};
        *(float2*)&c[(top + row + 8) * n + left + column] = {sums[2], sums[3]};
    }
    // TODO: do this while the sums are in registers.
    __syncwarp();
    for (unsigned i = threadIdx.x; i < 16 * n; i += 32) {
        c[top * n + i] = fmaxf(c[top * n + i] + bias[i % n], 0);
    }
}
