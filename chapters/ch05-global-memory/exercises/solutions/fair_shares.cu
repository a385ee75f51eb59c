// What counts is what a warp's 32 threads touch in the same instruction. With runs, they were a
// whole run apart, and each fetched a 32-byte sector to use 4 bytes of it. Interleaved, they share
// four sectors and use every byte.
#include "grid.cuh"

extern "C" __global__ void fair_shares(float* a, size_t n) {
    for (size_t i : grid_stride_x(n)) a[i] *= 2;
}
