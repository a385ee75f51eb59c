// A thread's place in its warp. These assume a one-dimensional block.
#pragma once

constexpr unsigned WARP_SIZE = 32;

// The mask that names every lane of a warp.
constexpr unsigned ALL_LANES = 0xffffffff;

// Which of its warp's threads this is.
__device__ inline unsigned lane_index() { return threadIdx.x % WARP_SIZE; }

// Which of its block's warps this thread belongs to.
__device__ inline unsigned warp_index() { return threadIdx.x / WARP_SIZE; }
