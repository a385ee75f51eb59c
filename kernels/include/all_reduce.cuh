// A reduction whose result every thread of the block needs.
#pragma once
#include "reduce.cuh"

// Every thread of a one-dimensional block of whole warps calls this, and all get the result.
// One call may follow another.
template <typename T, typename Operation>
__device__ T block_all_reduce(T value, Operation combine) {
    __shared__ T of_warp[WARP_SIZE];
    value = warp_reduce(value, combine);
    __syncthreads();  // Every warp has read the results of an earlier call.
    if (lane_index() == 0) of_warp[warp_index()] = value;
    __syncthreads();  // Every warp has stored its result.

    bool has_warp = lane_index() < blockDim.x / WARP_SIZE;
    return warp_reduce(has_warp ? of_warp[lane_index()] : combine.identity(), combine);
}
