// `image` is a texture of ny rows of nx texels, with a linear filter, clamped edges, and
// coordinates that count texels. `out` shows the same picture with twice as many pixels each way.
// Each pixel should get the texture's value at the place where the pixel's centre lies.
//
// There is a thread for each pixel. The picture comes out a little too far right and down.

#include "grid.cuh"

extern "C" __global__ void enlarge(float* out, cudaTextureObject_t image, size_t nx, size_t ny) {
    size_t x = global_x(), y = global_y();
    if (x >= 2 * nx || y >= 2 * ny) return;
    // TODO: find the bug.
    out[y * 2 * nx + x] = tex2D<float>(image, x / 2.0f, y / 2.0f);
}
