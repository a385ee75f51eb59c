// The grid takes the first elements, one to a thread, and then moves on by its own size. No two
// threads meet, and neighbouring threads stay on neighbouring elements. The loop's condition is
// also the guard for spare threads. `grid_stride_x(n)` in grid.cuh is this same loop.

extern "C" __global__ void any_grid(int* a, size_t n, int b) {
    size_t first = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    size_t threads = size_t(gridDim.x) * blockDim.x;
    for (size_t i = first; i < n; i += threads) a[i] += b;
}
