// Texts of different lengths are padded to one length, and `hidden` is not zero for the keys that are
// only padding. This is causal attention that ignores those keys. A query that sees no key at all
// must give 0. A query, a key and a value are one number each, and each thread has one query.
//
// It works when the padding comes last. Make it work wherever the padding is, and for any finite scores.
#include <math.h>

extern "C" __global__ void hidden_keys(float* out, const float* q, const float* k, const float* v,
                                       const int* hidden, size_t length) {
    size_t query = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (query >= length) return;

    float maximum = -INFINITY, total = 0, sum = 0;
    // TODO: follow these three by hand for a text that starts with padding.
    for (size_t key = 0; key <= query; key++) {
        float score = hidden[key] ? -INFINITY : q[query] * k[key];
        float greatest = fmaxf(maximum, score);
        float correction = expf(maximum - greatest), weight = expf(score - greatest);
        maximum = greatest;
        total = total * correction + weight;
        sum = sum * correction + weight * v[key];
    }
    out[query] = sum / total;
}
