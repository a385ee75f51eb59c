// Put the k largest of the n numbers in `a` into `top`, the largest first. A number that is in `a`
// several times counts each time. Any int may occur, and 1 <= k <= min(n, 64). Leave `a` as it is.
//
// The launch is cooperative, with up to 32 blocks of 128 threads. `scratch` is yours: it has 2^20
// zeros, and n is at most 2^14.
//
// Share the work among all blocks: what a longer array adds to the steps of the longest thread must
// at least halve between 2 blocks and 32. With 32 blocks, n = 4096 and k = 4, no thread may take
// more than 3000 steps.

#include <cooperative_groups.h>

#include "grid.cuh"

extern "C" __global__ void top_k(int* top, const int* a, int n, int k, int* scratch) {
    // TODO
}
