// Copy n floats. The launch has a thread for every four, rounded up, and both arrays start on a
// multiple of 16 bytes.
//
// The sectors are already as few as can be. Bring the number of requests under the budget.
#include "grid.cuh"

extern "C" __global__ void four_at_once(float* out, const float* in, size_t n) {
    // TODO: let each thread make one load and one store.
    for (size_t i : grid_stride_x(n)) out[i] = in[i];
}
