// The central difference of a periodic function at n points: (f[i + 1] - f[i - 1]) / (2 h), where
// the point before the first is the last.
//
// It passes its author's tests, all of which have a power of two for n.
#include "grid.cuh"

extern "C" __global__ void wrap_around(float* slope, const float* f, size_t n, float h) {
    size_t i = global_x();
    if (i >= n) return;
    // TODO: work out both neighbours of point 0 by hand, for n = 1000.
    size_t before = (i - 1) % n, after = (i + 1) % n;
    slope[i] = (f[after] - f[before]) / (2 * h);
}
