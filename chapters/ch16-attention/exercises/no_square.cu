// Each of m queries attends to all n keys, with no mask, and each thread has one query. A query, a key
// and a value are one number each. The scores go through `square`, which has m × n elements.
//
// Do without it, and without any other array of scores: there is a budget of global writes, and one of
// local memory. There may be thousands of keys, and the scores may be far from zero.
#include <math.h>

extern "C" __global__ void no_square(float* out, float* square, const float* q, const float* k,
                                     const float* v, size_t m, size_t n) {
    size_t query = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (query >= m) return;

    float maximum = -INFINITY, total = 0, sum = 0;
    // TODO: keep no score for later.
    for (size_t key = 0; key < n; key++) {
        square[key * m + query] = q[query] * k[key];
        maximum = fmaxf(maximum, square[key * m + query]);
    }
    for (size_t key = 0; key < n; key++) {
        float weight = expf(square[key * m + query] - maximum);
        total += weight;
        sum += weight * v[key];
    }
    out[query] = sum / total;
}
