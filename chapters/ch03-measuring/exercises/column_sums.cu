// Each thread adds up one column of a matrix with ny rows of nx elements. The formula needs one
// load for each element and one store for each column, but the kernel moves about twice that.
//
// Bring it under the budget of 32-byte sectors.
#include "grid.cuh"

extern "C" __global__ void column_sums(int* sums, const int* matrix, size_t nx, size_t ny) {
    size_t x = global_x();
    if (x >= nx) return;
    // TODO: count the stores.
    sums[x] = 0;
    for (size_t y = 0; y < ny; y++) sums[x] += matrix[y * nx + x];
}
