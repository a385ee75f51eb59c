// The histogram again. So that the whole grid need not queue at ten addresses, each block counts in
// its own shared memory, and then adds its subtotals to the result.
//
// Every update is atomic, and still two things are missing.
#include "grid.cuh"

extern "C" __global__ void local_histogram(unsigned* bins, const unsigned* in, size_t n) {
    __shared__ unsigned own[10];
    size_t i = global_x();
    unsigned t = threadIdx.x;
    // TODO: what must be true before each of these two lines?
    if (i < n) atomicAdd(&own[in[i] % 10], 1);
    if (t < 10) atomicAdd(&bins[t], own[t]);
}
