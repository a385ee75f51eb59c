// The loop over p is now the outer one, so 8 loads serve 16 multiply-adds. The inner loops are
// unrolled, which makes every index a constant and keeps the arrays in registers.

constexpr unsigned SIDE = 16, OWN = 4, TILE = SIDE * OWN;

extern "C" __global__ void own_tile(const float* a, const float* b, float* c,
                                    size_t m, size_t n, size_t k) {
    size_t top = blockIdx.y * TILE + threadIdx.y, left = blockIdx.x * TILE + threadIdx.x;

    float sums[OWN][OWN] = {};
    for (size_t p = 0; p < k; p++) {
        float from_a[OWN], from_b[OWN];
        for (unsigned i = 0; i < OWN; i++) {
            size_t row = top + i * SIDE, column = left + i * SIDE;
            from_a[i] = row < m ? a[row * k + p] : 0;
            from_b[i] = column < n ? b[p * n + column] : 0;
        }
        for (unsigned i = 0; i < OWN; i++) {
            for (unsigned j = 0; j < OWN; j++) sums[i][j] += from_a[i] * from_b[j];
        }
    }
#pragma unroll
    for (unsigned i = 0; i < OWN; i++) {
        for (unsigned j = 0; j < OWN; j++) {
            size_t row = top + i * SIDE, column = left + j * SIDE;
            if (row < m && column < n) c[row * n + column] = sums[i][j];
        }
    }
}
