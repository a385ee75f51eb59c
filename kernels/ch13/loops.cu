// The bodies of loops. Each takes the number of turns first, and works for any grid.
#include "axpy.cuh"
#include "grid.cuh"

extern "C" __global__ void assign(size_t n, const float* a, float* b) {
    for (size_t i : grid_stride_x(n)) b[i] = a[i];
}

// x[i] = first + i * step.
extern "C" __global__ void fill(size_t n, float* x, float first, float step) {
    for (size_t i : grid_stride_x(n)) x[i] = first + i * step;
}

extern "C" __global__ void saxpy(size_t n, float a, const float* x, float* y) {
    for (size_t i : grid_stride_x(n)) y[i] += a * x[i];
}

// The same, through a function from another file.
extern "C" __global__ void saxpy_by_call(size_t n, float a, const float* x, float* y) {
    for (size_t i : grid_stride_x(n)) y[i] = axpy(a, x[i], y[i]);
}
