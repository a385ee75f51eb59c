// The norm multiplies the whole row by one number, and that can be taken out of the sum. So one loop
// gathers both the squares and the products, and the scale is applied once, to the total. The normalised
// row never exists, and nothing has to be held.
#include "all_reduce.cuh"

extern "C" __global__ void norm_and_dot(float* scores, float* scratch, const float* in,
                                        const float* weight, size_t columns) {
    in += blockIdx.x * columns;

    float squares = 0, score = 0;
    for (size_t c = threadIdx.x; c < columns; c += blockDim.x) {
        float x = in[c];
        squares += x * x, score += x * weight[c];
    }
    float scale = rsqrtf(block_all_reduce(squares, Sum<float>()) / columns + 1e-5f);
    score = block_all_reduce(score, Sum<float>());
    if (threadIdx.x == 0) scores[blockIdx.x] = score * scale;
}
