// A quick warp could store its part of the second sum while a slow one still read the first, so the
// reads need a barrier after them as well as before. And a spare thread's 0 adds nothing to the first
// sum, but it is as far from the mean as the mean is from 0, and so it must stay out of the second.
#include "reduce.cuh"

constexpr unsigned BLOCK = 256;

// All threads call this, and all get the sum.
__device__ float block_sum(float value) {
    __shared__ float of_warp[BLOCK / WARP_SIZE];
    value = warp_reduce(value, Sum<float>());
    if (lane_index() == 0) of_warp[warp_index()] = value;
    __syncthreads();
    float sum = 0;
    for (float part : of_warp) sum += part;
    __syncthreads();  // Every thread has read the parts before a later call replaces them.
    return sum;
}

extern "C" __global__ void standardise(float* out, const float* in, size_t columns) {
    size_t i = blockIdx.x * columns + threadIdx.x;
    bool is_inside = threadIdx.x < columns;
    float x = is_inside ? in[i] : 0;

    float distance = x - block_sum(x) / columns;
    float variance = block_sum(is_inside ? distance * distance : 0) / columns;
    if (is_inside) out[i] = distance * rsqrtf(variance + 1e-5f);
}
