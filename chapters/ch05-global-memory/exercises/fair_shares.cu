// Double each of n elements, with a grid that has fewer threads than that. Each thread takes a run
// of consecutive elements, which is how you would divide the work on a CPU.
//
// Bring the kernel under the budget of sectors.
#include "grid.cuh"

extern "C" __global__ void fair_shares(float* a, size_t n) {
    size_t threads = size_t(gridDim.x) * blockDim.x, share = (n + threads - 1) / threads;
    // TODO: which addresses does a warp touch on the first turn of this loop?
    size_t first = global_x() * share;
    for (size_t i = first; i < first + share && i < n; i++) a[i] *= 2;
}
