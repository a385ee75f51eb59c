// The lanes walk along the row side by side, so each load uses whole sectors. That leaves 32
// partial sums, which shuffles add without touching memory. A whole warp leaves at the guard, so
// the mask of all lanes is true.
#include "grid.cuh"
#include "warp.cuh"

extern "C" __global__ void row_totals(int* totals, const int* matrix, size_t nx, size_t ny) {
    size_t y = global_x() / WARP_SIZE;
    if (y >= ny) return;
    int sum = 0;
    for (size_t x = lane_index(); x < nx; x += WARP_SIZE) sum += matrix[y * nx + x];
    for (unsigned distance = 1; distance < WARP_SIZE; distance *= 2) {
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    }
    if (lane_index() == 0) totals[y] = sum;
}
