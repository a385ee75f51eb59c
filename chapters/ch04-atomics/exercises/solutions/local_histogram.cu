// Shared memory starts with whatever the last block left there, so the bins must be cleared. And
// atomics only keep updates from being lost: it takes a barrier to know that all of them have
// happened.
#include "grid.cuh"

extern "C" __global__ void local_histogram(unsigned* bins, const unsigned* in, size_t n) {
    __shared__ unsigned own[10];
    size_t i = global_x();
    unsigned t = threadIdx.x;
    if (t < 10) own[t] = 0;
    __syncthreads();  // the bins are clear before anyone counts
    if (i < n) atomicAdd(&own[in[i] % 10], 1);
    __syncthreads();  // everyone has counted before the bins are read
    if (t < 10) atomicAdd(&bins[t], own[t]);
}
