// C = A Bᵀ as in `wgmma_specialised`, but a block makes many tiles, and the TMA writes them.
// The boxes of `c` have 16 rows. Launch any number of blocks along x, with a Shared each.
// nvrtc: -arch=compute_90a
#include "persistent.cuh"

extern "C" __global__ void __launch_bounds__(THREADS, 1)
wgmma_persistent(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
                 const __grid_constant__ TensorMap c, unsigned m, unsigned n, unsigned k,
                 unsigned band) {
    Tiles tiles(m, n, band);
    unsigned steps = (k + DEPTH - 1) / DEPTH, warp = uniform_warp();
    Ring& ring = shared->ring;
    ring.init();

    if (threadIdx.x == PRODUCER) {
        produce(a, b, tiles, steps);
    } else if (warp < CONSUMER_WARPS) {
        Outbox& outbox = shared->outboxes[warp];
        Sums sums;
        unsigned turn = 0;
        for (unsigned tile = blockIdx.x; tile < tiles.count(); tile += gridDim.x) {
            for (unsigned step = 0; step < steps; step++) {
                ring.multiply(turn++, warp, sums, step == 0);
            }
            ring.finish(turn - 1, sums);
            auto [top, left] = tiles.corner(tile);
#pragma unroll
            for (unsigned box = 0; box < BOXES; box++) {
                outbox.send<Unchanged>(box, &sums[box * BOX / 8], c, top + 16 * warp, left);
            }
        }
        outbox.close();
    }
}
