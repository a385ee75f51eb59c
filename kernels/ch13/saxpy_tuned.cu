// y += a x, with four times as many bytes on their way for each thread.
#include "grid.cuh"
#include "quad.cuh"

// Launch a thread for every four elements, rounding up. Both arrays start at a multiple of 16.
extern "C" __global__ void saxpy(size_t n, float a, const float* __restrict__ x,
                                 float* __restrict__ y) {
    size_t quad = global_x();
    if (quad < n / 4) {
        Quad xs = reinterpret_cast<const Quad*>(x)[quad], ys = reinterpret_cast<Quad*>(y)[quad];
        for (int i = 0; i < 4; i++) ys[i] += a * xs[i];
        reinterpret_cast<Quad*>(y)[quad] = ys;
    } else {
#pragma unroll 1
        for (size_t i = 4 * quad; i < n; i++) y[i] += a * x[i];
    }
}
