// Causal attention on single numbers, with scores so small that no maximum is needed. A block is one
// warp, and takes several tiles of TILE queries. The grid may have any size.
//
// The last block has far more to do than the first. Leave `attend` as it is, and deal the tiles out so
// that each is made once, and the longest thread is under its budget of steps. That is a twelfth more
// than an even share, and is counted where each block can have an even number of tiles. Blocks may not
// communicate.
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
    // TODO: an equal number of tiles is not an equal share of the work.
    size_t each = (tiles + gridDim.x - 1) / gridDim.x;
    for (size_t i = 0; i < each; i++) attend(out, q, k, v, length, blockIdx.x * each + i);
}
