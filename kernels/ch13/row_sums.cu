// The sum of the squares in each row of a matrix: a block for each row, and a reduction within it.
#include "warp.cuh"

constexpr unsigned BLOCK = 128;
constexpr unsigned WARPS = BLOCK / WARP_SIZE;

// Launch one block of BLOCK threads for each row. A row's elements are adjacent.
extern "C" __global__ void row_sums(const float* matrix, size_t width, float* sums) {
    const float* row = matrix + blockIdx.x * width;

    // Each thread has a sum of its own, so no two ever update the same one.
    float sum = 0;
    for (size_t i = threadIdx.x; i < width; i += BLOCK) sum += row[i] * row[i];
    for (unsigned distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, distance);
    }

    __shared__ float warp_sums[WARPS];
    if (lane_index() == 0) warp_sums[warp_index()] = sum;
    __syncthreads();  // Every warp's sum is stored before thread 0 reads them.

    if (threadIdx.x == 0) {
        for (unsigned warp = 1; warp < WARPS; warp++) sum += warp_sums[warp];
        sums[blockIdx.x] = sum;
    }
}
