// One vote tells each lane where its segment starts: at the last head that is not after it, or else at
// lane 0. The rest is the plain scan, with that lane in the place of lane 0.
#include "grid.cuh"
#include "warp.cuh"

extern "C" __global__ void restart_sums(int* a, const unsigned* is_head, size_t n) {
    size_t i = global_x();
    unsigned lane = lane_index();
    unsigned heads = __ballot_sync(ALL_LANES, i < n && is_head[i] != 0) | 1;
    unsigned back_to_head = __clz(heads << (31 - lane));
    int sum = i < n ? a[i] : 0;
    for (unsigned distance = 1; distance < WARP_SIZE; distance *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, sum, distance);
        if (distance <= back_to_head) sum += earlier;
    }
    if (i < n) a[i] = sum;
}
