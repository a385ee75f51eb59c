// Making data on one device, and reading it from another. Launch a thread for each element.
#include "grid.cuh"

// Stores first, first + step, first + 2 step, ...
extern "C" __global__ void ramp(float* out, size_t n, float first, float step) {
    size_t i = global_x();
    if (i < n) out[i] = fmaf(step, i, first);
}

// Nothing here knows whose memory `in` is. With peer access, loads cross to the other device.
extern "C" __global__ void fetch(float* out, const float* in, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = in[i];
}
