// Pixel x covers x to x + 1, so its centre is at x + 0.5. That is measured in the pixels of `out`,
// which are half as wide as texels, and so the half is added before the division.

#include "grid.cuh"

extern "C" __global__ void enlarge(float* out, cudaTextureObject_t image, size_t nx, size_t ny) {
    size_t x = global_x(), y = global_y();
    if (x >= 2 * nx || y >= 2 * ny) return;
    out[y * 2 * nx + x] = tex2D<float>(image, (x + 0.5f) / 2, (y + 0.5f) / 2);
}
