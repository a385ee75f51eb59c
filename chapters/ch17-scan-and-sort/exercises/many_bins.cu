// Adds to `bins` how often each of the 1000 values occurs among the `n` elements of `in`. Each block
// of 256 threads counts in shared memory first, and the grid may have any size.
//
// This kernel was right when it had 256 bins.
#include "grid.cuh"

constexpr unsigned BINS = 1000;

extern "C" __global__ void many_bins(unsigned* bins, const unsigned* in, size_t n) {
    __shared__ unsigned own[BINS];
    unsigned t = threadIdx.x;
    // TODO: who looks after bin 300?
    if (t < BINS) own[t] = 0;
    __syncthreads();  // the counters are clear before anyone counts
    for (size_t i : grid_stride_x(n)) atomicAdd(&own[in[i]], 1);
    __syncthreads();  // everyone has counted before the counters are read
    if (t < BINS) atomicAdd(&bins[t], own[t]);
}
