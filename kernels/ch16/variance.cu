// Two ways to the variance of each row, which agree in exact arithmetic. Launch a warp for each row.
#include "reduce.cuh"

// The mean of the squares, less the square of the mean. It takes one pass, and it cancels.
extern "C" __global__ void variance_by_squares(const float* in, float* out, size_t columns) {
    in += blockIdx.x * columns;

    float sum = 0, squares = 0;
    for (size_t c = threadIdx.x; c < columns; c += WARP_SIZE) sum += in[c], squares += in[c] * in[c];
    float mean = warp_reduce(sum, Sum<float>()) / columns;
    squares = warp_reduce(squares, Sum<float>());
    if (threadIdx.x == 0) out[blockIdx.x] = squares / columns - mean * mean;
}

// The mean of the squared distances from the mean. It takes two passes.
extern "C" __global__ void variance_by_distances(const float* in, float* out, size_t columns) {
    in += blockIdx.x * columns;

    float sum = 0, squares = 0;
    for (size_t c = threadIdx.x; c < columns; c += WARP_SIZE) sum += in[c];
    float mean = warp_reduce(sum, Sum<float>()) / columns;
    for (size_t c = threadIdx.x; c < columns; c += WARP_SIZE) squares += (in[c] - mean) * (in[c] - mean);
    squares = warp_reduce(squares, Sum<float>());
    if (threadIdx.x == 0) out[blockIdx.x] = squares / columns;
}
