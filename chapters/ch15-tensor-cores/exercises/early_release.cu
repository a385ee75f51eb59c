// Each block should multiply its 64 rows of A by the 128 rows of B, transposed. A warpgroup consumes
// from a ring of one stage, and a fifth warp produces. It often gives the right sums on a GPU.
//
// Mend it, and keep both the copies and `wgmma`.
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
        // TODO: what may the producer do next, and who is still reading?
        if (lane == 0) empty.arrive();
        wait_for_products<0>();
    }
    pin(sums);
    float* pair = &c[(top + 16 * warp + lane / 4) * 128 + lane % 4 * 2];
    for (unsigned j = 0; j < 16; j++) {
        *(float2*)&pair[8 * j] = {sums[j][0], sums[j][1]};
        *(float2*)&pair[8 * j + 8 * 128] = {sums[j][2], sums[j][3]};
    }
}
