// Multiply A by the transpose of B. A has m rows of k elements and B has n rows of k, so each
// element of C pairs a row of A with a row of B. Each block of TILE x TILE threads has one tile of
// C. As in `spoilt_row`, an element may be infinite.
//
// No way of laying out the threads coalesces both loads here. Bring the kernel under the budget of
// sectors, with no bank conflicts.

constexpr unsigned TILE = 32;

extern "C" __global__ void times_transpose(const float* a, const float* b, float* c,
                                           size_t m, size_t n, size_t k) {
    size_t row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    if (row >= m || column >= n) return;

    // TODO: bring tiles of A and B into shared memory, and take the terms from there.
    float sum = 0;
    for (size_t p = 0; p < k; p++) sum += a[row * k + p] * b[column * k + p];
    c[row * n + column] = sum;
}
