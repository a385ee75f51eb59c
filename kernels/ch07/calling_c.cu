// Kernels that the host finds by name, and a device function from another file.
#include "grid.cuh"
#include "twice.cuh"

// One thread for each element. `extern "C"` keeps the name as it is written.
extern "C" __global__ void store(float* x, float value) { x[threadIdx.x] = value; }

// Any grid.
extern "C" __global__ void double_each(const float* x, float* y, size_t n) {
    for (size_t i : grid_stride_x(n)) y[i] = twice(x[i]);
}

// One thread for each element.
extern "C" __global__ void store_twice(float* x, float value) { x[threadIdx.x] = twice(value); }

// The same without `extern "C"`: C++ folds the parameters' types into the name.
__global__ void store_mangled(float* x, float value) { x[threadIdx.x] = value; }
