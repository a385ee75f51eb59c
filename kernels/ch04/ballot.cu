// A ballot gathers one bit from each lane of a warp: lane i's vote is bit i.
#include "warp.cuh"

// Launch one block of whole warps, with one value for each thread. For each warp, `above` receives
// the lanes whose value exceeds `threshold`, and `even` those among them whose value is even.
extern "C" __global__ void vote_twice(const int* values, int threshold, unsigned* above,
                                      unsigned* even) {
    unsigned lane = lane_index(), warp = warp_index();
    int value = values[threadIdx.x];

    unsigned members = __ballot_sync(ALL_LANES, value > threshold);
    if (lane == 0) {
        above[warp] = members;
        if (members == 0) even[warp] = 0;  // nobody is left to vote again
    }

    // Exactly the lanes that a mask names must make the call.
    if (value > threshold) {
        unsigned votes = __ballot_sync(members, value % 2 == 0);
        unsigned lowest_member = __ffs(members) - 1;  // lane 0 may not be here
        if (lane == lowest_member) even[warp] = votes;
    }
}
