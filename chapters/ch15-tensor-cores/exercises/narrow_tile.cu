// Each block of one warp multiplies its 16 rows of A by the first 8 of those rows, transposed. A row
// has only 32 elements, which are four pieces of 16 bytes, and `ldmatrix` meets bank conflicts.
//
// Get rid of them, without making the tile any larger.
// nvrtc: -arch=compute_80
#include "bf16.cuh"
#include "mma.cuh"

// Where piece `piece` of row `row` lies in the tile.
__device__ unsigned place(unsigned row, unsigned piece) {
    // TODO: which of eight rows in succession start in the same bank?
    return row * 4 + piece;
}

extern "C" __global__ void narrow_tile(float* c, const bf16* a) {
    __shared__ uint4 tile[16 * 4];
    unsigned lane = threadIdx.x;
    for (unsigned i = lane; i < 16 * 4; i += 32) {
        tile[place(i / 4, i % 4)] = ((const uint4*)a)[blockIdx.x * 16 * 4 + i];
    }
    __syncwarp();

    float sums[4] = {};
    for (unsigned piece = 0; piece < 4; piece += 2) {
        unsigned pairs[4];
        load_matrices(pairs, &tile[place(lane % 16, piece + lane / 16)]);
        mma(sums, pairs, pairs[0], pairs[2]);
    }
    float2* pair = (float2*)&c[blockIdx.x * 16 * 8] + lane;
    pair[0] = {sums[0], sums[1]};
    pair[32] = {sums[2], sums[3]};
}
