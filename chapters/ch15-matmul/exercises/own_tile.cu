// C = A B, where A is m x k and B is k x n, all stored row by row. Each block of SIDE x SIDE
// threads has a tile of TILE x TILE, so each thread makes OWN x OWN elements. It makes them one
// after another, with two loads for every multiply-add.
//
// Bring the kernel under the budget of steps, which counts every access to any memory and every
// shuffle. Use no local memory. You need no shared memory either.

constexpr unsigned SIDE = 16, OWN = 4, TILE = SIDE * OWN;

extern "C" __global__ void own_tile(const float* a, const float* b, float* c,
                                    size_t m, size_t n, size_t k) {
    size_t top = blockIdx.y * TILE + threadIdx.y, left = blockIdx.x * TILE + threadIdx.x;

    // TODO: keep all the sums at once, and use each element that you load OWN times.
    for (size_t row = top; row < top + TILE && row < m; row += SIDE) {
        for (size_t column = left; column < left + TILE && column < n; column += SIDE) {
            float sum = 0;
            for (size_t p = 0; p < k; p++) sum += a[row * k + p] * b[p * n + column];
            c[row * n + column] = sum;
        }
    }
}
