// A real transform drops the negative wavenumbers along x only, so the second half of the rows
// still stands for negative ky. The wave with k = 0 is the mean. It has no gradient, so any value
// gives the same flow, and zero is the usual one.
#include "grid.cuh"

extern "C" __global__ void stream_function(float2* psi, const float2* vorticity, size_t n) {
    size_t x = global_x(), y = global_y(), width = n / 2 + 1, i = y * width + x;
    if (x >= width || y >= n) return;
    float kx = x, ky = 2 * y <= n ? float(y) : -float(n - y);
    float factor = i == 0 ? 0 : 1 / (kx * kx + ky * ky);
    psi[i] = {factor * vorticity[i].x, factor * vorticity[i].y};
}
