// The weighted total is a sum of terms that were measured from the maximum, just as the plain sum is.
// So when the maximum rises, the same factor mends both. The division can wait until the very end.
// This is how attention gets by without storing its probabilities.
#include <float.h>

#include "all_reduce.cuh"

extern "C" __global__ void weighted_mean(float* out, const float* logits, const float* values,
                                         size_t columns) {
    logits += blockIdx.x * columns, values += blockIdx.x * columns;

    float max = -FLT_MAX, sum = 0, total = 0;
    for (size_t c = threadIdx.x; c < columns; c += blockDim.x) {
        float logit = logits[c], new_max = fmaxf(max, logit);
        float shrink = expf(max - new_max), term = expf(logit - new_max);
        sum = sum * shrink + term;
        total = total * shrink + term * values[c];
        max = new_max;
    }
    float to_row = expf(max - block_all_reduce(max, Max<float>()));
    sum = block_all_reduce(sum * to_row, Sum<float>());
    total = block_all_reduce(total * to_row, Sum<float>());
    if (threadIdx.x == 0) out[blockIdx.x] = sum == 0 ? 0 : total / sum;
}
