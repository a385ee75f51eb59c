// A thread's place in the grid, and loops that share a range among all threads.
#pragma once

// The thread's index in the whole grid. It has 64 bits because a grid may exceed 2^32 threads.
__device__ inline size_t global_x() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline size_t global_y() { return size_t(blockIdx.y) * blockDim.y + threadIdx.y; }

// The indices first, first + step, ... below limit, for a range-based `for`.
struct StridedRange {
    size_t first, limit, step;

    struct Iterator {
        size_t index, step;
        __device__ size_t operator*() const { return index; }
        __device__ void operator++() { index += step; }
        __device__ bool operator!=(size_t limit) const { return index < limit; }
    };

    __device__ Iterator begin() const { return {first, step}; }
    __device__ size_t end() const { return limit; }
};

// This thread's share of 0..n: `for (size_t i : grid_stride_x(n))` visits every index once,
// whatever the size of the grid, and neighbouring threads get neighbouring indices.
__device__ inline StridedRange grid_stride_x(size_t n) {
    return {global_x(), n, size_t(gridDim.x) * blockDim.x};
}

// The same along y, for the outer loop over a two-dimensional array.
__device__ inline StridedRange grid_stride_y(size_t n) {
    return {global_y(), n, size_t(gridDim.y) * blockDim.y};
}
