// There are three kinds of index: the row picks a range of entries, the entry picks a value and a
// column, and the column picks an element of x. An empty row still has to store its zero.
#include "grid.cuh"

extern "C" __global__ void sparse_product(float* y, const unsigned* starts, const unsigned* columns,
                                          const float* values, const float* x, size_t rows) {
    size_t row = global_x();
    if (row >= rows) return;
    float sum = 0;
    for (unsigned k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
    y[row] = sum;
}
