// What blocks that make one tile of C after another have in common.
#pragma once
#include "outbox.cuh"
#include "ring.cuh"

constexpr unsigned BOXES = COLUMNS / BOX;  // A warp's sums fill this many boxes.

// The block's dynamic shared memory.
struct Shared {
    Outbox outboxes[CONSUMER_WARPS];
    Ring ring;
};
extern __shared__ Shared shared[];

struct Corner {
    unsigned top, left;
};

// The tiles of C, numbered down each column of a band of `band` rows of tiles, band after band.
struct Tiles {
    unsigned down, across, band;

    __device__ Tiles(unsigned m, unsigned n, unsigned band)
        : down((m + ROWS - 1) / ROWS), across((n + COLUMNS - 1) / COLUMNS), band(band) {}

    __device__ unsigned count() const { return down * across; }

    __device__ Corner corner(unsigned tile) const {
        unsigned above = tile / (band * across) * band;  // The rows of tiles in earlier bands.
        unsigned height = min(band, down - above), in_band = tile - above * across;
        return {(above + in_band % height) * ROWS, in_band / height * COLUMNS};
    }
};

// The producer's whole work. It goes on to the next tile without waiting for the last to be written.
__device__ inline void produce(const TensorMap& a, const TensorMap& b, Tiles tiles, unsigned steps) {
    unsigned turn = 0;
    for (unsigned tile = blockIdx.x; tile < tiles.count(); tile += gridDim.x) {
        auto [top, left] = tiles.corner(tile);
#pragma unroll 1  // The producer has few registers.
        for (unsigned step = 0; step < steps; step++) {
            shared->ring.fill(turn++, a, b, top, left, step * DEPTH);
        }
    }
}
