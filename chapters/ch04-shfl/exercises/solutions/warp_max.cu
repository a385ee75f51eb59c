// In each round a lane meets the one whose number differs in one bit, so after five rounds every
// lane has heard from all 32. A lane with no element must still take part, as the mask promises,
// and brings a value that cannot win.
#include "grid.cuh"
#include "warp.cuh"

constexpr int LOWEST = -2147483647 - 1;

extern "C" __global__ void warp_max(int* out, const int* in, size_t n) {
    size_t i = global_x();
    int largest = i < n ? in[i] : LOWEST;
    for (unsigned distance = 1; distance < WARP_SIZE; distance *= 2) {
        largest = max(largest, __shfl_xor_sync(ALL_LANES, largest, distance));
    }
    if (lane_index() == 0 && i < n) out[i / WARP_SIZE] = largest;
}
