// C++ writes a function's parameter types into its name, unless it is extern "C". With the plain
// name, nothing ties the types to the caller's any more, so they must match by care: Rust's usize
// is size_t, and its f32 is float.
#include "grid.cuh"

template <typename T>
__device__ T clamp(T x, T low, T high) {
    return x < low ? low : x > high ? high : x;
}

extern "C" __global__ void clamp_all(float* a, size_t n, float low, float high) {
    for (size_t i : grid_stride_x(n)) a[i] = clamp(a[i], low, high);
}
