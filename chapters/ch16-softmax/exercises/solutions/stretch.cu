// Each thread keeps its share of the row in an array. The loops have a constant length, so they unroll,
// every index is a constant, and the array stays in registers. The guard is inside the loop for that
// reason. A place past the row's end must count for neither the least nor the greatest.
#include <math.h>

#include "all_reduce.cuh"

constexpr unsigned BLOCK = 256;
constexpr unsigned MOST_COLUMNS = 4096;

extern "C" __global__ void stretch(float* out, const float* in, size_t columns) {
    in += blockIdx.x * columns, out += blockIdx.x * columns;

    constexpr unsigned HELD = MOST_COLUMNS / BLOCK;
    float held[HELD], low = INFINITY, high = -INFINITY;
#pragma unroll
    for (unsigned k = 0; k < HELD; k++) {
        size_t c = threadIdx.x + k * BLOCK;
        held[k] = c < columns ? in[c] : 0;
        if (c < columns) low = fminf(low, held[k]), high = fmaxf(high, held[k]);
    }
    low = -block_all_reduce(-low, Max<float>());
    high = block_all_reduce(high, Max<float>());
    float scale = high > low ? 1 / (high - low) : 0;
#pragma unroll
    for (unsigned k = 0; k < HELD; k++) {
        size_t c = threadIdx.x + k * BLOCK;
        if (c < columns) out[c] = (held[k] - low) * scale;
    }
}
