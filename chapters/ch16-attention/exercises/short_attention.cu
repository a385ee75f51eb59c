// q, k, v and `out` each have `length` rows of WIDTH elements, and `length` is at most 32. Block i is
// one warp, whose lanes share the work of row i of `out`.
//
// Compute causal attention, with the scores divided by √WIDTH. They may be far from zero.
#include <math.h>

#include "reduce.cuh"

constexpr unsigned WIDTH = 32;

extern "C" __global__ void short_attention(float* out, const float* q, const float* k, const float* v,
                                           size_t length) {
    unsigned query = blockIdx.x, lane = threadIdx.x;
    // TODO: score the keys up to `query`, turn the scores into weights, and blend the values.
    out[query * WIDTH + lane] = v[query * WIDTH + lane];
}
