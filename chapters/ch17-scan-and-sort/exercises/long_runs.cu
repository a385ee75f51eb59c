// Adds to `bins` how often each value occurs among the `n` elements of `in`. There are 100,000 bins,
// which is too many for shared memory. The launch has a thread for each 16 elements.
//
// The elements are mostly in long runs of one value, like the pixels of a drawing. On such an input,
// send at most one global atomic for each 8 elements. Any other input must still be counted right.
#include "grid.cuh"
#include "warp.cuh"

constexpr unsigned PER_THREAD = 16;

extern "C" __global__ void long_runs(unsigned* bins, const unsigned* in, size_t n) {
    size_t first = global_x() * PER_THREAD;
    // TODO: fewer atomics.
    for (size_t i = first; i < first + PER_THREAD && i < n; i++) atomicAdd(&bins[in[i]], 1);
}
