// An index can be inside the buffer and past the end of its row, where it finds the next row. B's
// zeros hid that, until they met an infinity: 0 times infinity is NaN. So guard the row and the
// column.

constexpr unsigned TILE = 16;

extern "C" __global__ void spoilt_row(const float* a, const float* b, float* c,
                                      size_t m, size_t n, size_t k) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    size_t x = threadIdx.x, y = threadIdx.y;
    size_t row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

    float sum = 0;
    for (size_t start = 0; start < k; start += TILE) {
        size_t in_a = row * k + start + x, in_b = (start + y) * n + column;
        a_tile[y][x] = row < m && start + x < k ? a[in_a] : 0;
        b_tile[y][x] = start + y < k && column < n ? b[in_b] : 0;
        __syncthreads();  // Both tiles are whole.
        for (unsigned p = 0; p < TILE; p++) sum += a_tile[y][p] * b_tile[p][x];
        __syncthreads();  // All threads have read them.
    }
    if (row < m && column < n) c[row * n + column] = sum;
}
