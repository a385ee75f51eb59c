// Vertices join one queue in the order of their distances, so those at the latest distance, the
// frontier, are always its last stretch. Several threads may reach a new vertex at once. The
// compare-and-swap lets only one of them queue it, and so each edge is followed once.

#include <cooperative_groups.h>

#include "grid.cuh"

extern "C" __global__ void breadth_first(int* distances, const int* starts, const int* targets,
                                         int n, int source, int* scratch) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int *queued = scratch, *queue = scratch + 1;
    for (size_t v : grid_stride_x(n)) distances[v] = v == source ? 0 : -1;
    if (global_x() == 0) queue[(*queued)++] = source;

    for (int first = 0, distance = 1;; distance++) {
        grid.sync();  // The frontier is whole before any thread reads its end.
        int end = *queued;
        grid.sync();  // All have read the end before it moves again.
        if (first == end) return;

        for (size_t i : grid_stride_x(end - first)) {
            int v = queue[first + i];
            for (int e = starts[v], stop = starts[v + 1]; e < stop; e++) {
                int to = targets[e];
                if (atomicCAS(&distances[to], -1, distance) == -1) queue[atomicAdd(queued, 1)] = to;
            }
        }
        first = end;
    }
}
