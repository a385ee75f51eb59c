// A lane knows the columns of its sums, so it fetches their two biases. They can even be the values
// that the sums start from, and then the tensor core adds them for nothing.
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
        float2 pair = *(const float2*)&bias[left + column];
        float sums[4] = {pair.x, pair.y, pair.x, pair.y};
        mma(sums, a_pairs, pair_at(b, left + row, column), pair_at(b, left + row, column + 8));
        for (unsigned i = 0; i < 4; i++) sums[i] = fmaxf(sums[i], 0);
        *(float2*)&c[(top + row) * n + left + column] = {sums[0], sums[1]};
        *(float2*)&c[(top + row + 8) * n + left + column] = {sums[2], sums[3]};
    }
}
