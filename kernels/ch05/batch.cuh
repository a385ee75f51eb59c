// Copies in which each thread moves several elements.
#pragma once

// How many elements a thread moves. Launch a block for each BATCH * blockDim.x elements.
constexpr unsigned BATCH = 4;

// Where a thread's element j is within its block's share. Its elements are a block's width apart,
// so for each j a warp still touches neighbours.
__device__ inline unsigned in_block(unsigned j) { return j * blockDim.x + threadIdx.x; }

// Where it is in the whole array.
__device__ inline size_t in_array(unsigned j) {
    return size_t(blockIdx.x) * BATCH * blockDim.x + in_block(j);
}
