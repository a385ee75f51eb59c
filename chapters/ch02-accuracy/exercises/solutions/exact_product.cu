// A fused multiply-add rounds only once, at the end, so it subtracts from the whole 48-bit product.
// What is left fits in a float. Writing a * b - rounded is not enough, because the compiler is free
// to fuse that or not.
#include "grid.cuh"

extern "C" __global__ void exact_product(float* high, float* low, const float* a, const float* b,
                                         size_t n) {
    size_t i = global_x();
    if (i >= n) return;
    float rounded = a[i] * b[i];
    high[i] = rounded;
    low[i] = fmaf(a[i], b[i], -rounded);
}
