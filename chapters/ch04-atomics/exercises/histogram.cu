// Count how many elements end in each of the ten digits. The bins start at zero.
//
// The counts come out far too low, and on a GPU they differ from run to run.
#include "grid.cuh"

extern "C" __global__ void histogram(unsigned* bins, const unsigned* in, size_t n) {
    size_t i = global_x();
    // TODO: many threads want the same bin.
    if (i < n) bins[in[i] % 10]++;
}
