// The last thread read in[n] and wrote out[n - 1], one past the end of each. A GPU hands out memory
// in large pieces and faults only outside those, so a small overrun quietly damages whatever comes
// next.
#include "grid.cuh"

extern "C" __global__ void differences(float* out, const float* in, size_t n) {
    size_t i = global_x();
    if (i + 1 < n) out[i] = in[i + 1] - in[i];
}
