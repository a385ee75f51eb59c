// The host asks for a kernel called `clamp_all`, and passes a float*, a usize and two f32s. The
// kernel should limit each element to the range from low to high.
//
// The C++ is valid. It disagrees with its caller in two ways.
#include "grid.cuh"

template <typename T>
__device__ T clamp(T x, T low, T high) {
    return x < low ? low : x > high ? high : x;
}

// TODO: both mistakes are in the next line.
__global__ void clamp_all(float* a, int n, float low, float high) {
    for (size_t i : grid_stride_x(n)) a[i] = clamp(a[i], low, high);
}
