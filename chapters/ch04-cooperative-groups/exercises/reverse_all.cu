// Reverse all of `a` in place. Each thread loads one element, waits, and stores it at the other
// end. The launch is cooperative, with a thread for each element.
//
// With one block it works.
#include <cooperative_groups.h>

#include "grid.cuh"

namespace cg = cooperative_groups;

extern "C" __global__ void reverse_all(int* a, size_t n) {
    size_t i = global_x();
    int mine = i < n ? a[i] : 0;
    // TODO: who must have loaded before this thread may store?
    cg::this_thread_block().sync();
    if (i < n) a[n - 1 - i] = mine;
}
