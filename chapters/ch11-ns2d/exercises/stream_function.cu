// The stream function's spectrum is the vorticity's divided by kx² + ky², and has a mean of zero.
// The spectrum of a real n x n field has n rows of n / 2 + 1 waves.
//
// There are two mistakes. After the next transform, one of them would turn the whole field to NaN.
#include "grid.cuh"

extern "C" __global__ void stream_function(float2* psi, const float2* vorticity, size_t n) {
    size_t x = global_x(), y = global_y(), width = n / 2 + 1, i = y * width + x;
    if (x >= width || y >= n) return;
    // TODO: think about the first wave, and about the last row.
    float kx = x, ky = y;
    float factor = 1 / (kx * kx + ky * ky);
    psi[i] = {factor * vorticity[i].x, factor * vorticity[i].y};
}
