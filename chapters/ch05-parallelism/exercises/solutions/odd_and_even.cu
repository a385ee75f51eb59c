// A branch costs little if a whole warp goes the same way. Here the first two warps of a block take
// its even elements, and the other two its odd ones. The price is a stride of 2 in memory, so this
// pays only when the two paths are long.
#include "grid.cuh"

// They are kept out of line, as longer functions would be.
__device__ __noinline__ float for_even(float x) { return __sinf(x); }
__device__ __noinline__ float for_odd(float x) { return __expf(x); }

extern "C" __global__ void odd_and_even(float* a, size_t n) {
    unsigned t = threadIdx.x, half = blockDim.x / 2;
    size_t i = size_t(blockIdx.x) * blockDim.x + t % half * 2 + t / half;
    if (i >= n) return;
    a[i] = i % 2 == 0 ? for_even(a[i]) : for_odd(a[i]);
}
