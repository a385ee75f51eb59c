// Each block of one warp should make its own product A B, where A and B are 16 × 16. B is not
// transposed this time, and the results are wrong.
//
// Mend it. Leave the two tiles as they are filled now, and still take the fragments from them by
// `ldmatrix`.
// nvrtc: -arch=compute_80
#include "bf16.cuh"
#include "mma.cuh"

extern "C" __global__ void flipped_factor(float* c, const bf16* a, const bf16* b) {
    __shared__ alignas(16) bf16 a_tile[16][16], b_tile[16][16];
    unsigned start = blockIdx.x * 256, lane = threadIdx.x;
    ((uint4*)a_tile)[lane] = ((const uint4*)(a + start))[lane];
    ((uint4*)b_tile)[lane] = ((const uint4*)(b + start))[lane];
    __syncwarp();

    unsigned a_pairs[4], b_pairs[4];
    float sums[2][4] = {};
    load_matrices(a_pairs, &a_tile[lane % 16][lane / 16 * 8]);
    // TODO: which elements of B does this give to lane 0, and which does it need? See mma.cuh.
    load_matrices(b_pairs, &b_tile[lane % 16][lane / 16 * 8]);
    mma(sums[0], a_pairs, b_pairs[0], b_pairs[2]);
    mma(sums[1], a_pairs, b_pairs[1], b_pairs[3]);

    for (unsigned j = 0; j < 2; j++) {
        float* pair = &c[start + lane / 4 * 16 + 8 * j + lane % 4 * 2];
        *(float2*)pair = {sums[j][0], sums[j][1]};
        *(float2*)(pair + 8 * 16) = {sums[j][2], sums[j][3]};
    }
}
