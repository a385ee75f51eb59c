// A matrix has n rows of 8 elements, and the launch has a thread for each element. Write the sum of
// each row to `sums`.
//
// Split the block into tiles of 8 threads, so that each tile has one row.
#include <cooperative_groups.h>

#include "grid.cuh"

namespace cg = cooperative_groups;

extern "C" __global__ void tile_sums(int* sums, const int* matrix, size_t n) {
    size_t i = global_x(), row = i / 8;
    // TODO: make the tile, add within it, and let one of its threads store the sum.
}
