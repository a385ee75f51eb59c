// A fourth-order derivative along y, with a thread for each column. `f` has ny + 4 rows, so that
// output row y is centred on its row y + 2.
//
// Each element is loaded four times. Bring the kernel under the budget of sectors, with no shared
// memory.
#include "grid.cuh"

extern "C" __global__ void sliding_window(float* slope, const float* f, size_t nx, size_t ny) {
    size_t x = global_x();
    if (x >= nx) return;
    auto row = [=](size_t y) { return f[y * nx + x]; };
    // TODO: which of these values did the last turn of the loop have?
    for (size_t y = 0; y < ny; y++) {
        slope[y * nx + x] = (row(y) - 8 * row(y + 1) + 8 * row(y + 3) - row(y + 4)) / 12;
    }
}
