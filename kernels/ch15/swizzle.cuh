// Tiles in shared memory whose rows are 128 bytes.
#pragma once

constexpr unsigned DEPTH = 64;  // The bf16 in a row of a tile, and so the terms of one step.
constexpr unsigned PIECE = 8;   // The bf16 in 16 bytes.

// Where an element lies in a swizzled tile. Each of eight rows has its pieces in another order.
__device__ inline unsigned swizzled(unsigned row, unsigned column) {
    return row * DEPTH + (column ^ row % 8 * PIECE);
}
