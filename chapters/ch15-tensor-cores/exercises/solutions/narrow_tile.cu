// Two rows of 64 bytes fill the 32 banks once, so rows 0 and 1 never conflict. It is rows 0, 2, 4 and
// 6 that meet, and they need four different orders of their pieces. This is the TMA's swizzle for rows
// of 64 bytes.
// nvrtc: -arch=compute_80
#include "bf16.cuh"
#include "mma.cuh"

// Where piece `piece` of row `row` lies in the tile.
__device__ unsigned place(unsigned row, unsigned piece) {
    return row * 4 + (piece ^ row / 2 % 4);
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
