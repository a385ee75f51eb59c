// Neighbours in memory are now in the same column, so the lanes go down one. They take neighbours
// from A, share one element of B, and store neighbours in C.

constexpr unsigned TILE = 32;

extern "C" __global__ void by_columns(const float* a, const float* b, float* c,
                                      size_t m, size_t n, size_t k) {
    size_t row = blockIdx.y * TILE + threadIdx.x, column = blockIdx.x * TILE + threadIdx.y;
    if (row >= m || column >= n) return;

    float sum = 0;
    for (size_t p = 0; p < k; p++) sum += a[p * m + row] * b[column * k + p];
    c[column * m + row] = sum;
}
