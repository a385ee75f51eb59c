// A graph has n vertices, joined by one-way edges. Those from vertex v lead to targets[starts[v]]
// up to, but not including, targets[starts[v + 1]]. Set distances[v] to the fewest edges that lead
// from `source` to v, or to -1 if there is no way. An edge may be there twice, or be a loop.
//
// The launch is cooperative, with any number of blocks of 128 threads. `distances` holds rubbish at
// first. `scratch` is yours: it has 8 * n + 2 * edges + 65536 zeros.
//
// Share the work among all blocks. You may look at every vertex once for each distance, but not at
// every edge. With 64 blocks, and 16,384 vertices that have 8 random edges each, no thread may take
// more than 1800 steps.

#include <cooperative_groups.h>

#include "grid.cuh"

extern "C" __global__ void breadth_first(int* distances, const int* starts, const int* targets,
                                         int n, int source, int* scratch) {
    // TODO
}
