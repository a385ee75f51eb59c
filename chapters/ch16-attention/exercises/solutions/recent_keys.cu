// The block's first query looks furthest back, and its last looks furthest on. The loop holds barriers,
// so its bounds come from those two and are the same in every thread. A tile need not start at a
// multiple of TILE, but if it does, its loads waste no sector.
#include <math.h>

constexpr unsigned TILE = 64;

extern "C" __global__ void recent_keys(float* out, const float* q, const float* k, const float* v,
                                       size_t length, size_t window) {
    __shared__ float keys[TILE], values[TILE];
    size_t top = size_t(blockIdx.x) * TILE, t = threadIdx.x, query = top + t;
    float mine = query < length ? q[query] : 0, maximum = -INFINITY, total = 0, sum = 0;

    size_t oldest = top < window ? 0 : top + 1 - window;
    for (size_t first = oldest / TILE * TILE; first <= top; first += TILE) {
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
