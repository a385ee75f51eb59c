// A matrix of `a` has m k elements and one of `c` has m n, so those are the steps from one product
// to the next. `b` is the same for all.

extern "C" __global__ void many_products(const float* a, const float* b, float* c,
                                         size_t m, size_t n, size_t k) {
    size_t row = blockIdx.y * blockDim.y + threadIdx.y;
    size_t column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m || column >= n) return;
    a += blockIdx.z * m * k;
    c += blockIdx.z * m * n;

    float sum = 0;
    for (size_t p = 0; p < k; p++) sum += a[row * k + p] * b[p * n + column];
    c[row * n + column] = sum;
}
