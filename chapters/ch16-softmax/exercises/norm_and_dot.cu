// This kernel gives each row a score. It takes the row's RMS norm, multiplies each element of that by
// its column's weight, and adds up the products. A block takes each row, which may have any length.
//
// It does so in two stages, with `scratch` between them. Fuse them, so that each block reads its row
// and the weights once, and stores only the score. Use no local memory. Nobody needs `scratch`.
#include "all_reduce.cuh"

extern "C" __global__ void norm_and_dot(float* scores, float* scratch, const float* in,
                                        const float* weight, size_t columns) {
    in += blockIdx.x * columns, scratch += blockIdx.x * columns;

    float squares = 0, score = 0;
    for (size_t c = threadIdx.x; c < columns; c += blockDim.x) squares += in[c] * in[c];
    float scale = rsqrtf(block_all_reduce(squares, Sum<float>()) / columns + 1e-5f);
    for (size_t c = threadIdx.x; c < columns; c += blockDim.x) scratch[c] = in[c] * scale;

    // TODO: must this loop wait for `scale`?
    for (size_t c = threadIdx.x; c < columns; c += blockDim.x) score += scratch[c] * weight[c];
    score = block_all_reduce(score, Sum<float>());
    if (threadIdx.x == 0) scores[blockIdx.x] = score;
}
