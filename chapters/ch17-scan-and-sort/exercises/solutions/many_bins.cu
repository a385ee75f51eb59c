// With more bins than threads, each thread has to clear several, and to hand several on. A stride of
// one block keeps neighbouring threads at neighbouring bins.
#include "grid.cuh"

constexpr unsigned BINS = 1000;

extern "C" __global__ void many_bins(unsigned* bins, const unsigned* in, size_t n) {
    __shared__ unsigned own[BINS];
    unsigned t = threadIdx.x;
    for (unsigned bin = t; bin < BINS; bin += blockDim.x) own[bin] = 0;
    __syncthreads();  // the counters are clear before anyone counts
    for (size_t i : grid_stride_x(n)) atomicAdd(&own[in[i]], 1);
    __syncthreads();  // everyone has counted before the counters are read
    for (unsigned bin = t; bin < BINS; bin += blockDim.x) atomicAdd(&bins[bin], own[bin]);
}
