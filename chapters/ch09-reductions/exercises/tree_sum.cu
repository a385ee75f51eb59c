// Each block adds up its BLOCK elements as a tree. In each round the working threads are spread
// thinly over all the warps, so every warp splits.
//
// Come under the budget of divergent branches, without bringing in bank conflicts.
#include "grid.cuh"

constexpr unsigned BLOCK = 256;

extern "C" __global__ void tree_sum(int* sums, const int* in, size_t n) {
    __shared__ int partial[BLOCK];
    unsigned t = threadIdx.x;
    partial[t] = global_x() < n ? in[global_x()] : 0;
    // TODO: choose other pairs.
    for (unsigned distance = 1; distance < BLOCK; distance *= 2) {
        __syncthreads();
        if (t % (2 * distance) == 0) partial[t] += partial[t + distance];
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}
