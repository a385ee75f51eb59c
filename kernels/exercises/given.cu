// The kernels that exercises in Rust launch. Each wants a thread for each of its n elements.
#include "grid.cuh"

// a[i] = 2 a[i] + 1, which shows how many times it has been done.
extern "C" __global__ void step(float* a, size_t n) {
    if (size_t i = global_x(); i < n) a[i] = 2 * a[i] + 1;
}

// y[i] += a x[i]
extern "C" __global__ void axpy(float* y, const float* x, size_t n, float a) {
    if (size_t i = global_x(); i < n) y[i] += a * x[i];
}

// out[i] = in[i]²
extern "C" __global__ void square(float* out, const float* in, size_t n) {
    if (size_t i = global_x(); i < n) out[i] = in[i] * in[i];
}
