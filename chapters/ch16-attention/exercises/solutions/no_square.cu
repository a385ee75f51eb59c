// The total and the sum are both measured against the greatest score so far. When a greater one
// comes, one factor brings both up to date. Finding the maximum first, and then making each score
// again, would do too, but it reads the keys twice.
#include <math.h>

extern "C" __global__ void no_square(float* out, float* square, const float* q, const float* k,
                                     const float* v, size_t m, size_t n) {
    size_t query = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (query >= m) return;

    float maximum = -INFINITY, total = 0, sum = 0;
    for (size_t key = 0; key < n; key++) {
        float score = q[query] * k[key], greatest = fmaxf(maximum, score);
        float correction = expf(maximum - greatest), weight = expf(score - greatest);
        maximum = greatest;
        total = total * correction + weight;
        sum = sum * correction + weight * v[key];
    }
    out[query] = sum / total;
}
