// Every row of B and C starts with a whole quad, because n is a multiple of 4. The rows of A need
// not, so A is still read one float at a time.
#include "quad.cuh"

extern "C" __global__ void wide_rows(const float* a, const float* b, float* c,
                                     size_t m, size_t n, size_t k) {
    size_t row = blockIdx.y * blockDim.y + threadIdx.y;
    size_t column = (blockIdx.x * blockDim.x + threadIdx.x) * QUAD;
    if (row >= m || column >= n) return;

    Quad sums = {};
    for (size_t p = 0; p < k; p++) {
        float from_a = a[row * k + p];
        Quad from_b = reinterpret_cast<const Quad&>(b[p * n + column]);
        for (int j = 0; j < QUAD; j++) sums[j] += from_a * from_b[j];
    }
    reinterpret_cast<Quad&>(c[row * n + column]) = sums;
}
