// Both tiles are loaded along rows, which is coalesced. A warp then reads down a column of
// `b_tile`, so that tile is padded, as in a transpose.

constexpr unsigned TILE = 32;

extern "C" __global__ void times_transpose(const float* a, const float* b, float* c,
                                           size_t m, size_t n, size_t k) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE + 1];
    size_t top = blockIdx.y * TILE, left = blockIdx.x * TILE, x = threadIdx.x, y = threadIdx.y;

    float sum = 0;
    for (size_t start = 0; start < k; start += TILE) {
        a_tile[y][x] = top + y < m && start + x < k ? a[(top + y) * k + start + x] : 0;
        b_tile[y][x] = left + y < n && start + x < k ? b[(left + y) * k + start + x] : 0;
        __syncthreads();  // Both tiles are whole.
        for (unsigned p = 0; p < TILE; p++) sum += a_tile[y][p] * b_tile[x][p];
        __syncthreads();  // All threads have read them.
    }
    if (top + y < m && left + x < n) c[(top + y) * n + left + x] = sum;
}
