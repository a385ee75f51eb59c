// A query sees only the last `window` keys up to its own, and `window` is at least 1. A query, a key and
// a value are one number each. A block has TILE threads, each with one query.
//
// Most of the tiles that a block loads are hidden from all its queries. Get under the budget of sectors.
#include <math.h>

constexpr unsigned TILE = 64;

extern "C" __global__ void recent_keys(float* out, const float* q, const float* k, const float* v,
                                       size_t length, size_t window) {
    __shared__ float keys[TILE], values[TILE];
    size_t top = size_t(blockIdx.x) * TILE, t = threadIdx.x, query = top + t;
    float mine = query < length ? q[query] : 0, maximum = -INFINITY, total = 0, sum = 0;

    // TODO: visit only the tiles that this block needs.
    for (size_t first = 0; first < length; first += TILE) {
        if (first + t < length) keys[t] = k[first + t], values[t] = v[first + t];
        __syncthreads();  // The tile is whole before any thread reads it.
        for (size_t key = first; key < first + TILE && key <= query && query < length; key++) {
            if (query - key >= window) continue;
            float score = mine * keys[key - first], greatest = fmaxf(maximum, score);
            float correction = expf(maximum - greatest), weight = expf(score - greatest);
            maximum = greatest;
            total = total * correction + weight;
            sum = sum * correction + weight * values[key - first];
        }
        __syncthreads();  // All are done with it before it is overwritten.
    }
    if (query < length) out[query] = sum / total;
}
