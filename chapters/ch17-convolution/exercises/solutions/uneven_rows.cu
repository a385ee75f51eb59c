// The threads share out the entries, and not the rows, so each has the same work however uneven the
// rows are. A binary search finds the row in which a share begins. A row may be split between
// threads, and so each adds its part atomically.

#include <cooperative_groups.h>

#include "grid.cuh"

extern "C" __global__ void uneven_rows(float* y, const int* starts, const int* columns,
                                       const float* values, const float* x, int rows,
                                       int* scratch) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    for (size_t r : grid_stride_x(rows)) y[r] = 0;
    grid.sync();  // All of y is zero before any thread adds to it.

    int entries = starts[rows], share = (entries + grid.size() - 1) / grid.size();
    int first = global_x() * share, end = min(first + share, entries);
    if (first >= end) return;

    int row = 0;
    for (int beyond = rows; beyond - row > 1;) {  // starts[row] <= first < starts[beyond]
        int middle = (row + beyond) / 2;
        if (starts[middle] <= first) row = middle;
        else beyond = middle;
    }
    for (int k = first; k < end; row++) {
        float sum = 0;
        for (int stop = min(starts[row + 1], end); k < stop; k++) sum += values[k] * x[columns[k]];
        atomicAdd(&y[row], sum);
    }
}
