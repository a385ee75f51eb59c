// Compute y = A x for a matrix in compressed sparse rows, with a thread for each row.
//
// The entries of row r are those from starts[r] up to starts[r + 1]. Entry k has the value
// values[k] and stands in column columns[k].
#include "grid.cuh"

extern "C" __global__ void sparse_product(float* y, const unsigned* starts, const unsigned* columns,
                                          const float* values, const float* x, size_t rows) {
    size_t row = global_x();
    if (row >= rows) return;
    // TODO: add up this row's entries, each times its element of x.
}
