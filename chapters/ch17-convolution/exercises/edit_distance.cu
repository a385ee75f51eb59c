// Set *distance to the fewest edits that turn the m letters of `a` into the n letters of `b`. An
// edit inserts, deletes or replaces one letter. A letter is any int, and m and n are at least 1.
//
// If d(i, j) is the distance from the first i letters of `a` to the first j of `b`, then
// d(i, 0) = i, d(0, j) = j, and every other is the least of
//     d(i - 1, j) + 1,    d(i, j - 1) + 1,    d(i - 1, j - 1) + (a[i - 1] != b[j - 1]).
//
// The launch is cooperative, with any number of blocks of 64 threads. `scratch` is yours: it has
// 2 * (m + 64) * (n + 64) zeros.
//
// Share the work among the blocks. With about 500 letters each, no thread of 8 blocks may take more
// than 100,000 steps, nor more than three quarters of the steps that it takes with one block.

#include <cooperative_groups.h>

#include "grid.cuh"

extern "C" __global__ void edit_distance(int* distance, const int* a, int m, const int* b, int n,
                                         int* scratch) {
    // TODO
}
