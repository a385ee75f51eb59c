// A thread overwrites an element that a thread of another block has to load first, so the barrier
// must span the grid. That is possible only in a cooperative launch, which keeps all blocks on the
// device at once.
#include <cooperative_groups.h>

#include "grid.cuh"

namespace cg = cooperative_groups;

extern "C" __global__ void reverse_all(int* a, size_t n) {
    size_t i = global_x();
    int mine = i < n ? a[i] : 0;
    cg::this_grid().sync();
    if (i < n) a[n - 1 - i] = mine;
}
