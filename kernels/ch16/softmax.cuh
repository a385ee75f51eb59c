// What the versions of softmax share: the treatment of masked logits, and a part of a row in two numbers.
#pragma once
#include <float.h>
#include <math.h>

#include "all_reduce.cuh"

// A search for the maximum starts here. It is finite, so that a masked logit less the maximum is
// always -inf, and never -inf + inf, which is NaN.
constexpr float LOWEST = -FLT_MAX;

// What to multiply a row's terms by. Only a wholly masked row has a sum of 0, and it becomes zeros.
__device__ inline float scale_for(float sum) { return sum == 0 ? 0 : 1 / sum; }

// All that softmax needs to know of some logits.
struct Summary {
    float max = LOWEST;
    float sum = 0;  // Of exp(logit - max).

    // What the sum would be if it had been measured from a maximum that is no smaller.
    __device__ float sum_from(float new_max) const { return sum * expf(max - new_max); }

    __device__ void add(float logit) {
        float new_max = fmaxf(max, logit);
        sum = sum_from(new_max) + expf(logit - new_max);
        max = new_max;
    }
};

// All 32 lanes call this, and each gets the summary of all their logits.
__device__ inline Summary merge_warp(Summary part) {
    float max = warp_reduce(part.max, Max<float>());
    return {max, warp_reduce(part.sum_from(max), Sum<float>())};
}

// The same for all the threads of a block.
__device__ inline Summary merge_block(Summary part) {
    float max = block_all_reduce(part.max, Max<float>());
    return {max, block_all_reduce(part.sum_from(max), Sum<float>())};
}
