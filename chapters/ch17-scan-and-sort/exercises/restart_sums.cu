// Each warp replaces its 32 elements of `a` by their running sums, but the sum starts afresh at every
// element whose `is_head` is not 0. The launch has a thread for each of the `n` elements.
//
//     a         3  1  4  1  5  9  2
//     is_head   0  0  1  0  0  1  1
//     result    3  4  4  5 10  9  2
//
// Use shuffles and votes, at most 16 for each warp, and no shared memory.
#include "grid.cuh"
#include "warp.cuh"

extern "C" __global__ void restart_sums(int* a, const unsigned* is_head, size_t n) {
    // TODO
}
