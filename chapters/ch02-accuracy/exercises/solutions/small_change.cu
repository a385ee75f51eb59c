// Floats near 30 million are 2 apart, so adding less than 1 rounds straight back. Added to one
// another first, the payments lose next to nothing, and the large number costs a single rounding. A
// double or Kahan's compensated sum would also do.
#include "grid.cuh"

extern "C" __global__ void small_change(float* closing, const float* opening,
                                        const float* payments, size_t n, size_t days) {
    size_t i = global_x();
    if (i >= n) return;
    float sum = 0;
    for (size_t d = 0; d < days; d++) sum += payments[d * n + i];
    closing[i] = opening[i] + sum;
}
