// Adds b to an array by way of the very end of a block's shared memory, to show that it is there.
#include "grid.cuh"

// Launch enough threads to cover n elements, with `words` ints of dynamic shared memory.
extern "C" __global__ void add_through_shared(int* a, size_t n, int b, size_t words) {
    extern __shared__ int shared[];
    int* stage = shared + words - blockDim.x;
    size_t i = global_x();
    stage[threadIdx.x] = i < n ? a[i] : 0;
    __syncthreads();  // Every element is staged before another thread adds to it.
    stage[blockDim.x - 1 - threadIdx.x] += b;
    __syncthreads();  // Every sum is ready before its owner stores it.
    if (i < n) a[i] = stage[threadIdx.x];
}
