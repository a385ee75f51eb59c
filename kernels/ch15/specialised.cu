// C = A Bᵀ with one thread that only loads, and two warpgroups that only multiply. The boxes of the
// maps have ROWS and COLUMNS rows. Launch THREADS threads, with a Ring of dynamic shared memory, for
// each ROWS × COLUMNS of C.
// nvrtc: -arch=compute_90a
#include "ring.cuh"
#include "sums.cuh"

extern __shared__ Ring ring[];

extern "C" __global__ void __launch_bounds__(THREADS, 1)
wgmma_specialised(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b, bf16* c,
                  unsigned m, unsigned n, unsigned k) {
    unsigned top = blockIdx.y * ROWS, left = blockIdx.x * COLUMNS;
    unsigned steps = (k + DEPTH - 1) / DEPTH, warp = uniform_warp();
    ring->init();

    if (threadIdx.x == PRODUCER) {
        for (unsigned step = 0; step < steps; step++) ring->fill(step, a, b, top, left, step * DEPTH);
    } else if (warp < CONSUMER_WARPS) {
        Sums sums;
        for (unsigned step = 0; step < steps; step++) ring->multiply(step, warp, sums, step == 0);
        ring->finish(steps - 1, sums);
        write_sums(sums, c, m, n, top + 16 * warp, left);
    }
}
