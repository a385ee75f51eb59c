// The least that a kernel can do with memory: read each element once, and write it once.
#include "grid.cuh"

// Launch a thread for each element.
extern "C" __global__ void copy(double* out, const double* in, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = in[i];
}
