// This is a matrix product with `fminf` for the sum and `+` for the multiplication. What lies past
// an edge must leave the result alone, and here that takes an infinity. A zero would be a free
// ride.
#include <math.h>

constexpr unsigned TILE = 16;

extern "C" __global__ void cheapest_trips(const float* a, const float* b, float* c,
                                          size_t m, size_t n, size_t k) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    size_t x = threadIdx.x, y = threadIdx.y;
    size_t row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

    float least = INFINITY;
    for (size_t start = 0; start < k; start += TILE) {
        a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : INFINITY;
        b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : INFINITY;
        __syncthreads();  // Both tiles are whole.
        for (unsigned p = 0; p < TILE; p++) least = fminf(least, a_tile[y][p] + b_tile[p][x]);
        __syncthreads();  // All threads have read them.
    }
    if (row < m && column < n) c[row * n + column] = least;
}
