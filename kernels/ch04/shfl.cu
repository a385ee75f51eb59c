// A sum across a warp that never touches memory: lanes read each other's registers.
#include "warp.cuh"

// Launch one warp. `values` has one element for each lane, and `stages` has six rows of 32:
// row s receives the sum of each lane's aligned group of 2^s lanes.
extern "C" __global__ void butterfly_sum(const int* values, int* stages) {
    unsigned lane = lane_index();
    int sum = values[lane];
    stages[lane] = sum;

    for (unsigned distance = 1; distance < WARP_SIZE; distance *= 2) {
        // Lanes whose numbers differ in this one bit swap sums, so the group doubles.
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
        stages += WARP_SIZE;
        stages[lane] = sum;
    }
}
