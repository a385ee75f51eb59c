// A hand-written kernel, which knows nothing of regions.
#include "grid.cuh"

// Launch enough threads to cover n elements.
extern "C" __global__ void saxpy(size_t n, float a, const float* x, float* y) {
    size_t i = global_x();
    if (i < n) y[i] += a * x[i];
}
