// A kernel, its memory traffic alone, and its arithmetic alone. Launch a thread for each element.
#include "grid.cuh"

constexpr int HARMONICS = 4;

__device__ float series(float x) {
    float sum = 0;
    for (int k = 1; k <= HARMONICS; k++) sum += sinf(k * x) + cosf(k * x);
    return sum;
}

// The kernel to be understood.
extern "C" __global__ void base(float* out, const float* in, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = series(in[i]);
}

// The same loads and stores, with no arithmetic.
extern "C" __global__ void memory(float* out, const float* in, size_t n) {
    size_t i = global_x();
    if (i < n) out[i] = in[i];
}

// The same arithmetic, with no load and, if `flag` is 0, no store. The compiler cannot know that it
// will be 0, so it has to keep the work.
extern "C" __global__ void math(float* out, float x, size_t n, int flag) {
    size_t i = global_x();
    if (i >= n) return;
    float value = series(x);
    if (value * flag == 1) out[i] = value;
}
