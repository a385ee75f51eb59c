// The product of two floats has up to 48 significant bits, and a float keeps 24. Put the rounded
// product in high[i], and what the rounding lost in low[i], so that high[i] + low[i] is exactly
// a[i] * b[i].
//
// Use no double. It can be done in one more instruction.
#include "grid.cuh"

extern "C" __global__ void exact_product(float* high, float* low, const float* a, const float* b,
                                         size_t n) {
    size_t i = global_x();
    if (i >= n) return;
    float rounded = a[i] * b[i];
    high[i] = rounded;
    low[i] = 0;  // TODO
}
