// A ballot is a scan of 32 flags in one instruction: the number of set bits below a lane is the
// number of kept elements before it. An atomic counter would also close the gaps, but in no
// particular order.
#include "grid.cuh"
#include "warp.cuh"

extern "C" __global__ void keep_positive(int* kept, const int* in, const unsigned* starts,
                                         size_t n) {
    size_t i = global_x(), warp = i / WARP_SIZE;
    bool keep = i < n && in[i] > 0;
    unsigned before = __ballot_sync(ALL_LANES, keep) & ((1u << lane_index()) - 1);
    if (keep) kept[starts[warp] + __popc(before)] = in[i];
}
