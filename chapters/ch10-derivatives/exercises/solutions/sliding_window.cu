// A thread that marches along the stencil's own axis has already seen all but one of the values
// that it needs. It keeps them in registers and shifts them along. Neighbouring threads still have
// neighbouring x, so each load is coalesced.
#include "grid.cuh"

extern "C" __global__ void sliding_window(float* slope, const float* f, size_t nx, size_t ny) {
    size_t x = global_x();
    if (x >= nx) return;
    auto row = [=](size_t y) { return f[y * nx + x]; };
    float a = row(0), b = row(1), c = row(2), d = row(3);
    for (size_t y = 0; y < ny; y++) {
        float e = row(y + 4);
        slope[y * nx + x] = (a - 8 * b + 8 * d - e) / 12;
        a = b, b = c, c = d, d = e;
    }
}
