// Writing a warp's sums from its registers to C.
#pragma once
#include "bf16.cuh"
#include "warp.cuh"

// Rounds and writes 16 rows of 8 TILES columns, from row `top` and column `left` of C, which has m
// rows of n elements. A pair is one store, so n must be even.
template <int TILES>
__device__ void write_sums(const float (&sums)[TILES][4], bf16* c, unsigned m, unsigned n,
                           unsigned top, unsigned left) {
#pragma unroll
    for (unsigned j = 0; j < TILES; j++) {
        size_t row = top + lane_index() / 4, column = left + 8 * j + lane_index() % 4 * 2;
        if (column >= n) break;
        if (row < m) *(unsigned*)&c[row * n + column] = pack(sums[j][0], sums[j][1]);
        if (row + 8 < m) *(unsigned*)&c[(row + 8) * n + column] = pack(sums[j][2], sums[j][3]);
    }
}
