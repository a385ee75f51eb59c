// Reading an image at places that fall between its texels, by hand and through a texture.
#include "grid.cuh"

// Samples the middle of the first row at each of n places.
extern "C" __global__ void sample(cudaTextureObject_t image, const float* places, float* out,
                                  size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = tex2D<float>(image, places[i], 0.5f);
}

// The place in a square image of side n that a turn about its middle brings to this thread's texel.
__device__ float2 source(int n, float cosine, float sine) {
    float middle = n / 2.0f, x = global_x() + 0.5f - middle, y = global_y() + 0.5f - middle;
    return {middle + cosine * x - sine * y, middle + sine * x + cosine * y};
}

// Both turns take a thread for each texel of `out`, whose rows have no gaps between them.
extern "C" __global__ void turn_with_texture(cudaTextureObject_t image, float* out, int n,
                                             float cosine, float sine) {
    if (global_x() >= n || global_y() >= n) return;
    float2 from = source(n, cosine, sine);
    out[global_y() * n + global_x()] = tex2D<float>(image, from.x, from.y);
}

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }
__device__ float blend(float a, float b, float weight) { return a + weight * (b - a); }

// The rows of `image` are `pitch` floats apart.
extern "C" __global__ void turn_by_hand(const float* __restrict__ image, size_t pitch, float* out,
                                        int n, float cosine, float sine) {
    if (global_x() >= n || global_y() >= n) return;
    float2 from = source(n, cosine, sine);

    float x = from.x - 0.5f, y = from.y - 0.5f;  // Texel i has its centre at i + 0.5.
    int i = floorf(x), j = floorf(y), left = clamp(i, n), right = clamp(i + 1, n);
    const float *upper = image + clamp(j, n) * pitch, *lower = image + clamp(j + 1, n) * pitch;
    float above = blend(upper[left], upper[right], x - i);
    float below = blend(lower[left], lower[right], x - i);
    out[global_y() * n + global_x()] = blend(above, below, y - j);
}
