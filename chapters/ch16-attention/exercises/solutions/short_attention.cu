// A lane has two parts to play. First it stands for a key, and works out that key's weight. Then it
// stands for a column of the output, and gets each weight in turn by a shuffle. Lanes beyond the
// query take part in the reductions with a score of -∞, and so with a weight of 0.
#include <math.h>

#include "reduce.cuh"

constexpr unsigned WIDTH = 32;

extern "C" __global__ void short_attention(float* out, const float* q, const float* k, const float* v,
                                           size_t length) {
    unsigned query = blockIdx.x, lane = threadIdx.x;
    float score = -INFINITY;
    if (lane <= query) {
        float dot = 0;
        for (unsigned c = 0; c < WIDTH; c++) dot += q[query * WIDTH + c] * k[lane * WIDTH + c];
        score = dot / sqrtf(WIDTH);
    }
    float weight = expf(score - warp_reduce(score, Max<float>()));
    weight /= warp_reduce(weight, Sum<float>());

    float sum = 0;
    for (unsigned key = 0; key <= query; key++) {
        sum += __shfl_sync(ALL_LANES, weight, key) * v[key * WIDTH + lane];
    }
    out[query * WIDTH + lane] = sum;
}
