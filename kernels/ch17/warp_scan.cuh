// Sums across the lanes of a warp. All 32 lanes must call these.
#pragma once
#include "reduce.cuh"

// A mask of the lanes before this one.
__device__ inline unsigned earlier_lanes() { return (1u << lane_index()) - 1; }

// The sum of all lanes' values.
__device__ inline unsigned warp_sum(unsigned value) { return warp_reduce(value, Sum<unsigned>{}); }

// The sum of this lane's value and those of the lanes before it.
__device__ inline unsigned warp_scan(unsigned value) {
    for (unsigned distance = 1; distance < WARP_SIZE; distance *= 2) {
        unsigned earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane_index() >= distance) value += earlier;
    }
    return value;
}
