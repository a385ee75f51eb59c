// Compute y = A x for a sparse matrix A of `rows` rows, in CSR form. Row r has the entries from
// starts[r] up to, but not including, starts[r + 1]. Entry k has the value values[k] and lies in
// column columns[k]. Most rows have a few entries or none, and some have thousands.
//
// The launch is cooperative, with any number of blocks of 128 threads. `y` holds rubbish at first.
// `scratch` is yours: it has 2 * (rows + entries) + 65536 zeros.
//
// With 64 blocks, 3000 rows, and 130,000 entries of which up to 4000 are in one row, no thread may
// take more than 2000 steps.

#include <cooperative_groups.h>

#include "grid.cuh"

extern "C" __global__ void uneven_rows(float* y, const int* starts, const int* columns,
                                       const float* values, const float* x, int rows,
                                       int* scratch) {
    // TODO
}
