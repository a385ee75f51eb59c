// One kernel body for both precisions.
#include "grid.cuh"

// Launch enough threads to cover n elements.
template <typename Real>
__device__ void increment(Real* a, size_t n, Real b) {
    size_t i = global_x();
    if (i < n) a[i] += b;
}

// The host finds kernels by name, and a template has no plain name until it is given one.
extern "C" __global__ void increment_f32(float* a, size_t n, float b) { increment(a, n, b); }
extern "C" __global__ void increment_f64(double* a, size_t n, double b) { increment(a, n, b); }
