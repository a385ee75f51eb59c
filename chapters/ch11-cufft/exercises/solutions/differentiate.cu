// Element j and wavenumber j - n are the same wave at the sample points, but their slopes differ,
// and the smooth choice is the one nearer to zero. Multiplying by i turns (x, y) into (-y, x).
#include "grid.cuh"

extern "C" __global__ void differentiate(float2* waves, size_t n) {
    size_t j = global_x();
    if (j >= n) return;
    float k = 2 * j < n ? float(j) : 2 * j == n ? 0 : -float(n - j);
    float2 wave = waves[j];
    waves[j] = {-k * wave.y, k * wave.x};
}
