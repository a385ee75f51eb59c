// This kernel stretches each row so that its least value becomes 0 and its greatest 1. A row of equal
// values becomes zeros. A block of BLOCK threads takes each row, of at most MOST_COLUMNS.
//
// It reads every row twice. Read it once, and use no local memory.
#include <math.h>

#include "all_reduce.cuh"

constexpr unsigned BLOCK = 256;
constexpr unsigned MOST_COLUMNS = 4096;

extern "C" __global__ void stretch(float* out, const float* in, size_t columns) {
    in += blockIdx.x * columns, out += blockIdx.x * columns;

    // TODO: keep what this loop loads.
    float low = INFINITY, high = -INFINITY;
    for (size_t c = threadIdx.x; c < columns; c += BLOCK) {
        low = fminf(low, in[c]), high = fmaxf(high, in[c]);
    }
    low = -block_all_reduce(-low, Max<float>());
    high = block_all_reduce(high, Max<float>());
    float scale = high > low ? 1 / (high - low) : 0;
    for (size_t c = threadIdx.x; c < columns; c += BLOCK) out[c] = (in[c] - low) * scale;
}
