// Each thread counts in a register for as long as it can, and only its total goes to memory.
// Integer addition gives the same sum in any order, so the result is the same on every run.
#include "grid.cuh"

extern "C" __global__ void count_hits(unsigned* hits, const float* points, size_t n) {
    const float *x = points, *y = points + n;
    unsigned mine = 0;
    for (size_t i : grid_stride_x(n)) mine += x[i] * x[i] + y[i] * y[i] < 1;
    atomicAdd(hits, mine);
}
