// C = A B, where A is m x k and B is k x n, all stored row by row. Each block of TILE x TILE
// threads has one tile of C. This kernel never leaves its buffers, and it passes every test on
// ordinary numbers.
//
// Yet an infinity in one row of A can spoil another row of C. Mend it, and keep the shared tiles.
// Each element of C must be what the plain sum of its k terms gives, even if that is NaN.

constexpr unsigned TILE = 16;

extern "C" __global__ void spoilt_row(const float* a, const float* b, float* c,
                                      size_t m, size_t n, size_t k) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    size_t x = threadIdx.x, y = threadIdx.y;
    size_t row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

    float sum = 0;
    for (size_t start = 0; start < k; start += TILE) {
        // TODO: what do the last tiles hold, if k is no multiple of TILE?
        size_t in_a = row * k + start + x, in_b = (start + y) * n + column;
        a_tile[y][x] = in_a < m * k ? a[in_a] : 0;
        b_tile[y][x] = in_b < k * n ? b[in_b] : 0;
        __syncthreads();  // Both tiles are whole.
        for (unsigned p = 0; p < TILE; p++) sum += a_tile[y][p] * b_tile[p][x];
        __syncthreads();  // All threads have read them.
    }
    if (row < m && column < n) c[row * n + column] = sum;
}
