// Add up each of the ny rows of a matrix. The launch has a warp for each row, but only its lane 0
// works, and every load fetches a sector for the sake of one element.
//
// Bring the kernel under the budget of sectors.
#include "grid.cuh"
#include "warp.cuh"

extern "C" __global__ void row_totals(int* totals, const int* matrix, size_t nx, size_t ny) {
    size_t y = global_x() / WARP_SIZE;
    if (y >= ny) return;
    // TODO: put the other 31 lanes to work.
    if (lane_index() != 0) return;
    int sum = 0;
    for (size_t x = 0; x < nx; x++) sum += matrix[y * nx + x];
    totals[y] = sum;
}
