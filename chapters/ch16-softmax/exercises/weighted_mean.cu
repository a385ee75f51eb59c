// Each row's result is the mean of its `values`, weighted by the softmax of its `logits`. A logit may
// be far from 0, or masked, and a wholly masked row gives 0. A block takes each row.
//
// This kernel reads the logits twice. Read them once, with no local memory. A row may be far too long
// to hold.
#include <float.h>

#include "all_reduce.cuh"

extern "C" __global__ void weighted_mean(float* out, const float* logits, const float* values,
                                         size_t columns) {
    logits += blockIdx.x * columns, values += blockIdx.x * columns;

    // TODO: make one loop of the two.
    float max = -FLT_MAX, sum = 0, total = 0;
    for (size_t c = threadIdx.x; c < columns; c += blockDim.x) max = fmaxf(max, logits[c]);
    max = block_all_reduce(max, Max<float>());
    for (size_t c = threadIdx.x; c < columns; c += blockDim.x) {
        float term = expf(logits[c] - max);
        sum += term;
        total += term * values[c];
    }
    sum = block_all_reduce(sum, Sum<float>());
    total = block_all_reduce(total, Sum<float>());
    if (threadIdx.x == 0) out[blockIdx.x] = sum == 0 ? 0 : total / sum;
}
