// Each warp sorts its 32 `keys` in place, by their lowest four bits alone. The sort is stable: keys
// that agree in those bits stay in the order in which they came. The last warp may have fewer keys.
//
//     before  0x52 0x31 0x12 0x70      after  0x70 0x31 0x52 0x12
//
// The launch has a thread for each of the `n` keys. Use no atomics, and take at most 28 steps, which is
// too few to look at every other lane's key in turn.
#include "grid.cuh"
#include "warp.cuh"

extern "C" __global__ void sort_warps(unsigned* keys, size_t n) {
    // TODO
}
