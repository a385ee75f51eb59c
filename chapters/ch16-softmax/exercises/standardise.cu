// This is a layer norm with no weights: each row gets a mean of 0 and a variance of 1. A block of BLOCK
// threads takes each row, and a row has at most BLOCK columns.
//
// It has two mistakes, and neither would matter if there were only one sum. Find both.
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
    return sum;
}

extern "C" __global__ void standardise(float* out, const float* in, size_t columns) {
    size_t i = blockIdx.x * columns + threadIdx.x;
    bool is_inside = threadIdx.x < columns;
    float x = is_inside ? in[i] : 0;

    // TODO: what does the second sum inherit from the first?
    float distance = x - block_sum(x) / columns;
    float variance = block_sum(distance * distance) / columns;
    if (is_inside) out[i] = distance * rsqrtf(variance + 1e-5f);
}
