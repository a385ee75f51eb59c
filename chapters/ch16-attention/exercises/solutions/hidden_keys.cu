// While every key has been hidden, the maximum is still -∞, and -∞ minus -∞ is NaN, which then spreads
// to everything. A hidden key changes nothing, so it can be left out. That leaves 0 / 0 for a query
// with no keys. Any other query's total is at least 1, the weight of its greatest score.
#include <math.h>

extern "C" __global__ void hidden_keys(float* out, const float* q, const float* k, const float* v,
                                       const int* hidden, size_t length) {
    size_t query = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (query >= length) return;

    float maximum = -INFINITY, total = 0, sum = 0;
    for (size_t key = 0; key <= query; key++) {
        if (hidden[key]) continue;
        float score = q[query] * k[key];
        float greatest = fmaxf(maximum, score);
        float correction = expf(maximum - greatest), weight = expf(score - greatest);
        maximum = greatest;
        total = total * correction + weight;
        sum = sum * correction + weight * v[key];
    }
    out[query] = total > 0 ? sum / total : 0;
}
