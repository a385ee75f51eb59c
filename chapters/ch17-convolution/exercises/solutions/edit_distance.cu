// A cell needs its neighbours above and to the left, so no row or column can be made all at once.
// But the cells with the same i + j, which form a diagonal, need only the two diagonals before
// theirs. Three buffers take turns to hold those, each indexed by i, which also coalesces the
// accesses.

#include <cooperative_groups.h>

#include "grid.cuh"

extern "C" __global__ void edit_distance(int* distance, const int* a, int m, const int* b, int n,
                                         int* scratch) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int *older = scratch, *old = older + m + 1, *next = old + m + 1;

    for (int diagonal = 0; diagonal <= m + n; diagonal++) {
        int first = max(0, diagonal - n), last = min(m, diagonal);
        for (size_t along : grid_stride_x(last - first + 1)) {
            int i = first + along, j = diagonal - i;
            if (i == 0 || j == 0) next[i] = diagonal;
            else next[i] = min(min(old[i - 1], old[i]) + 1, older[i - 1] + (a[i - 1] != b[j - 1]));
        }
        grid.sync();  // This diagonal is whole, and the oldest is no longer read.
        int* spare = older;
        older = old, old = next, next = spare;
    }
    if (global_x() == 0) *distance = old[m];
}
