// Adding b to every element of an array, with more threads at each step.
#include "grid.cuh"

// One block, with exactly one thread for each element.
extern "C" __global__ void increment(int* a, int b) {
    unsigned i = threadIdx.x;
    a[i] += b;
}

// Enough blocks to cover n elements. The last block may have threads to spare.
extern "C" __global__ void increment_multiblock(int* a, size_t n, int b) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) a[i] += b;
}

// Enough two-dimensional blocks to cover ny rows of nx elements.
// global_x() is the index worked out above, and global_y() is its twin.
extern "C" __global__ void increment_multidim(int* a, size_t nx, size_t ny, int b) {
    size_t x = global_x(), y = global_y();
    if (x < nx && y < ny) a[y * nx + x] += b;
}

// Any grid: each thread steps through the array by the size of the whole grid.
extern "C" __global__ void increment_grid_stride(int* a, size_t nx, size_t ny, int b) {
    for (size_t y : grid_stride_y(ny)) {
        for (size_t x : grid_stride_x(nx)) a[y * nx + x] += b;
    }
}
