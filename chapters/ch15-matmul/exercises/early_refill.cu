// C = A B, where A is m x k and B is k x n, all stored row by row, and m, n and k are multiples of
// TILE. Each block of TILE x TILE threads has one tile of C. Asynchronous copies fill one pair of
// tiles while the block multiplies the other pair.
//
// It has a race, which a GPU seldom shows. Mend it, and keep the asynchronous copies.
// nvrtc: -arch=compute_80
#include <cuda_pipeline_primitives.h>

constexpr unsigned TILE = 16;

extern "C" __global__ void early_refill(const float* a, const float* b, float* c,
                                        size_t m, size_t n, size_t k) {
    __shared__ float a_tiles[2][TILE][TILE], b_tiles[2][TILE][TILE];
    size_t x = threadIdx.x, y = threadIdx.y;
    size_t row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    auto start_copies = [&](size_t turn) {
        size_t start = turn * TILE;
        __pipeline_memcpy_async(&a_tiles[turn % 2][y][x], &a[row * k + start + x], 4);
        __pipeline_memcpy_async(&b_tiles[turn % 2][y][x], &b[(start + y) * n + column], 4);
    };

    float sum = 0;
    start_copies(0);
    __pipeline_commit();
    for (size_t turn = 0; turn < k / TILE; turn++) {
        // TODO: what may the other warps be doing at each of these four lines?
        if (turn + 1 < k / TILE) start_copies(turn + 1);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        for (unsigned p = 0; p < TILE; p++) sum += a_tiles[turn % 2][y][p] * b_tiles[turn % 2][p][x];
    }
    c[row * n + column] = sum;
}
