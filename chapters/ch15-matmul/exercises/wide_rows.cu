// C = A B, where A is m x k and B is k x n, all stored row by row. Each thread makes four
// neighbours in a row of C. n is a multiple of 4, but m and k may be anything.
//
// Bring the kernel under the budget of steps, which counts every access to any memory and every
// shuffle. A `Quad` moves in one step only if you copy it whole.
#include "quad.cuh"

extern "C" __global__ void wide_rows(const float* a, const float* b, float* c,
                                     size_t m, size_t n, size_t k) {
    size_t row = blockIdx.y * blockDim.y + threadIdx.y;
    size_t column = (blockIdx.x * blockDim.x + threadIdx.x) * QUAD;
    if (row >= m || column >= n) return;

    // TODO: which of the three matrices can move a `Quad` at a time?
    float sums[QUAD] = {};
    for (size_t p = 0; p < k; p++) {
        for (int j = 0; j < QUAD; j++) sums[j] += a[row * k + p] * b[p * n + column + j];
    }
    for (int j = 0; j < QUAD; j++) c[row * n + column + j] = sums[j];
}
