// `wgmma` only starts a product, and committing it waits for nothing. The tensor cores read the tiles
// until the wait is over, so only then may a warp give the stage back. The lesson's ring releases the
// stage of the turn before, which lets it keep one batch running. With one stage that would deadlock.
// nvrtc: -arch=compute_90a
#include "tma.cuh"
#include "wgmma.cuh"

extern "C" __global__ void early_release(float* c, const __grid_constant__ TensorMap a,
                                         const __grid_constant__ TensorMap b, unsigned steps) {
    __shared__ alignas(1024) bf16 a_tile[64 * 64], b_tile[128 * 64];
    __shared__ Mbarrier full, empty;
    unsigned top = blockIdx.x * 64, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    if (threadIdx.x == 0) full.init(1), empty.init(4);
    __syncthreads();

    if (warp == 4) {
        for (unsigned step = 0; lane == 0 && step < steps; step++) {
            if (step > 0) empty.wait(step - 1);
            full.arrive_expecting(sizeof a_tile + sizeof b_tile);
            load_box(a_tile, a, 64 * step, top, full);
            load_box(b_tile, b, 64 * step, 0, full);
        }
        return;
    }
    float sums[16][4] = {};
    for (unsigned step = 0; step < steps; step++) {
        full.wait(step);
        begin_products();
        for (unsigned depth = 0; depth < 64; depth += 16) {
            wgmma(sums, describe(a_tile + depth), describe(b_tile + depth), true);
        }
        commit_products();
        wait_for_products<0>();
        if (lane == 0) empty.arrive();
    }
    pin(sums);
    float* pair = &c[(top + 16 * warp + lane / 4) * 128 + lane % 4 * 2];
    for (unsigned j = 0; j < 16; j++) {
        *(float2*)&pair[8 * j] = {sums[j][0], sums[j][1]};
        *(float2*)&pair[8 * j + 8 * 128] = {sums[j][2], sums[j][3]};
    }
}
