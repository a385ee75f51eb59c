// Tile i costs about i + 1. So the first and the last tile together cost as much as the second and the
// last but one, and so on, and such pairs can be dealt out in turn. With an odd number of tiles, the
// middle one is its own partner, and must not be made twice.
#include <math.h>

constexpr unsigned TILE = 32;

__device__ void attend(float* out, const float* q, const float* k, const float* v, size_t length,
                       size_t tile) {
    size_t query = tile * TILE + threadIdx.x;
    if (query >= length) return;
    float mine = q[query], total = 0, sum = 0;
    for (size_t key = 0; key <= query; key++) {
        float weight = expf(mine * k[key]);
        total += weight;
        sum += weight * v[key];
    }
    out[query] = sum / total;
}

extern "C" __global__ void share_triangle(float* out, const float* q, const float* k, const float* v,
                                          size_t length) {
    size_t tiles = (length + TILE - 1) / TILE;
    for (size_t cheap = blockIdx.x; 2 * cheap < tiles; cheap += gridDim.x) {
        size_t dear = tiles - 1 - cheap;
        attend(out, q, k, v, length, dear);
        if (cheap != dear) attend(out, q, k, v, length, cheap);
    }
}
