// For all that the compiler knows, `sums` is part of `matrix`, so it had to store each partial sum
// before the next load. A local variable lives in a register and has no address that anything could
// share.
#include "grid.cuh"

extern "C" __global__ void column_sums(int* sums, const int* matrix, size_t nx, size_t ny) {
    size_t x = global_x();
    if (x >= nx) return;
    int sum = 0;
    for (size_t y = 0; y < ny; y++) sum += matrix[y * nx + x];
    sums[x] = sum;
}
