// The benchmark's matrix product again, on tensor cores.
// nvrtc: -arch=compute_90a
#include <cuda_bf16.h>
#include <mma.h>

#include "grid.cuh"
#include "tma.cuh"
#include "wgmma.cuh"

using namespace nvcuda::wmma;

// Each warp works out 32 by 32 sums, and `n` must be a multiple of that.
extern "C" __global__ void by_wmma(const unsigned short *a, const unsigned short *b, float *c, int n) {
    int tile = global_x() / 32, top = tile / (n / 32) * 32, left = tile % (n / 32) * 32;
    fragment<matrix_a, 16, 16, 16, nv_bfloat16, row_major> rows[2];
    fragment<matrix_b, 16, 16, 16, nv_bfloat16, row_major> columns[2];
    fragment<accumulator, 16, 16, 16, float> sums[4];
    for (auto &part : sums) fill_fragment(part, 0);
    for (int k = 0; k < n; k += 16) {
        for (int i = 0; i < 2; i++) {
            load_matrix_sync(rows[i], (const nv_bfloat16 *)a + (top + 16 * i) * n + k, n);
            load_matrix_sync(columns[i], (const nv_bfloat16 *)b + k * n + left + 16 * i, n);
        }
        for (int i = 0; i < 4; i++) mma_sync(sums[i], rows[i / 2], columns[i % 2], sums[i]);
    }
    for (int i = 0; i < 4; i++)
        store_matrix_sync(c + (top + i / 2 * 16) * n + left + i % 2 * 16, sums[i], n, mem_row_major);
}

// The other two take B transposed. A block of 256 threads works out 128 by 128 sums, 64 steps at a time.
constexpr int SIDE = 128, STEPS = 64;

// Eight elements from `column` on, swizzled as a tensor map would leave them.
__device__ bf16 *piece(bf16 (&tile)[SIDE][STEPS], int row, int column) {
    return &tile[row][column ^ row % 8 * 8];
}

// Stores 16 by 8 sums at `corner`.
__device__ void store(float *corner, int n, const float (&sums)[4]) {
    int lane = threadIdx.x % 32;
    for (int i = 0; i < 2; i++)
        *(float2 *)&corner[(lane / 4 + 8 * i) * n + lane % 4 * 2] = {sums[2 * i], sums[2 * i + 1]};
}

extern "C" __global__ void by_mma(const bf16 *a, const bf16 *b, float *c, int n) {
    __shared__ alignas(16) bf16 rows[SIDE][STEPS], columns[SIDE][STEPS];
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE, lane = threadIdx.x % 32;
    int down = threadIdx.x / 128 * 64, across = threadIdx.x / 32 % 4 * 32;
    float sums[4][4][4] = {};
    for (int k = 0; k < n; k += STEPS) {
        for (int row = threadIdx.x / 8, column = lane % 8 * 8; row < SIDE; row += 32) {
            *(int4 *)piece(rows, row, column) = *(const int4 *)&a[(top + row) * n + k + column];
            *(int4 *)piece(columns, row, column) = *(const int4 *)&b[(left + row) * n + k + column];
        }
        __syncthreads();
        for (int step = lane / 16 * 8; step < STEPS; step += 16) {
            unsigned x[4][4], y[2][4];
            for (int i = 0; i < 4; i++) load_matrices(x[i], piece(rows, down + 16 * i + lane % 16, step));
            for (int j = 0; j < 2; j++) load_matrices(y[j], piece(columns, across + 16 * j + lane % 16, step));
#pragma unroll
            for (int i = 0; i < 16; i++) mma(sums[i / 4][i % 4], x[i / 4], y[i % 4 / 2][i % 2], y[i % 4 / 2][i % 2 + 2]);
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 16; i++) store(&c[(top + down + i / 4 * 16) * n + left + across + i % 4 * 8], n, sums[i / 4][i % 4]);
}

extern "C" __global__ void by_wgmma(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b, float *c, int n) {
    __shared__ alignas(1024) bf16 rows[SIDE][STEPS], columns[SIDE][STEPS];
    __shared__ Mbarrier landed;
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    if (threadIdx.x == 0) landed.init(1);
    float sums[16][4] = {};
    for (int k = 0; k < n; k += STEPS) {
        __syncthreads();
        if (threadIdx.x == 0) {
            landed.arrive_expecting(sizeof rows + sizeof columns);
            load_box(rows, a, k, top, landed);
            load_box(columns, b, k, left, landed);
        }
        landed.wait(k / STEPS);
        begin_products();
        for (int step = 0; step < STEPS; step += 16)
            wgmma(sums, describe(&rows[threadIdx.x / WARPGROUP * 64][step]), describe(&columns[0][step]), true);
        commit_products();
        wait_for_products<0>();
        pin(sums);
    }
#pragma unroll
    for (int i = 0; i < 16; i++) store(&c[(top + threadIdx.x / 32 * 16) * n + left + 8 * i], n, sums[i]);
}
