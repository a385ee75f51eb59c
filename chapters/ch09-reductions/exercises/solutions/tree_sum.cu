// Folding the upper half onto the lower keeps the working threads together: whole warps work or
// rest, until fewer than 32 threads are left. They also touch neighbouring words, which lie in
// different banks.
#include "grid.cuh"

constexpr unsigned BLOCK = 256;

extern "C" __global__ void tree_sum(int* sums, const int* in, size_t n) {
    __shared__ int partial[BLOCK];
    unsigned t = threadIdx.x;
    partial[t] = global_x() < n ? in[global_x()] : 0;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) partial[t] += partial[t + half];
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}
