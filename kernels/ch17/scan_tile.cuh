// A block's part of a scan, which it keeps in registers from the load to the store.
#pragma once
#include "warp_scan.cuh"

constexpr unsigned BLOCK = 256;
constexpr unsigned WARPS = BLOCK / WARP_SIZE;
constexpr unsigned ROWS = 16;            // Each warp takes this many rows, one after another.
constexpr unsigned ROW = 4 * WARP_SIZE;  // A row has four neighbouring elements for each lane.
constexpr unsigned TILE = WARPS * ROWS * ROW;

// Four neighbouring elements, which move in one 16-byte load or store.
struct alignas(16) Four {
    unsigned elements[4];

    __device__ unsigned& operator[](unsigned k) { return elements[k]; }
};

// Every thread of the block calls each method. Arrays must be aligned as a Four is.
struct Tile {
    Four rows[ROWS];       // This thread's part of each of its warp's rows.
    size_t start;          // The index of the tile's first element in the array.
    unsigned len;          // The elements in the tile.
    unsigned before_warp;  // The sum of the rows of the tile's earlier warps.
    unsigned total;        // The sum of the whole tile.

    // Where this thread's part of a row is in the tile.
    __device__ unsigned place(unsigned row) const {
        return (warp_index() * ROWS + row) * ROW + 4 * lane_index();
    }

    // Loads the tile with this number. A short one is filled up with zeros.
    __device__ Tile(const unsigned* in, size_t n, size_t number)
        : start(number * TILE), len(min(size_t(TILE), n - start)) {
        const unsigned* from = in + start + place(0);
        if (len == TILE) {
            for (unsigned row = 0; row < ROWS; row++) {
                rows[row] = *reinterpret_cast<const Four*>(from + row * ROW);
            }
            return;
        }
#pragma unroll
        for (unsigned row = 0; row < ROWS; row++) {
            for (unsigned k = 0; k < 4; k++) {
                rows[row][k] = place(row) + k < len ? from[row * ROW + k] : 0;
            }
        }
    }

    // Sets `before_warp` and `total`. Two calls share `of_warp`, so put a barrier between them.
    __device__ void add_up() {
        __shared__ unsigned of_warp[WARPS];
        unsigned sum = 0;
#pragma unroll
        for (Four& four : rows) sum += four[0] + four[1] + four[2] + four[3];
        sum = warp_sum(sum);
        if (lane_index() == 0) of_warp[warp_index()] = sum;
        __syncthreads();  // Every warp's sum is there before any is read.

        sum = lane_index() < WARPS ? of_warp[lane_index()] : 0;
        before_warp = warp_sum(lane_index() < warp_index() ? sum : 0);
        total = warp_sum(sum);
    }

    // After `add_up`, stores the tile's running sums, counting from `offset`.
    __device__ void scan_into(unsigned* out, unsigned offset) {
        unsigned before_row = offset + before_warp;
#pragma unroll
        for (unsigned row = 0; row < ROWS; row++) {
            Four four = rows[row];
            for (unsigned k = 1; k < 4; k++) four[k] += four[k - 1];
            unsigned so_far = before_row + warp_scan(four[3]);
            store(out, row, four, so_far - four[3]);
            before_row = __shfl_sync(ALL_LANES, so_far, WARP_SIZE - 1);
        }
    }

    // Stores this thread's part of a row, with `offset` added to each element.
    __device__ void store(unsigned* out, unsigned row, Four four, unsigned offset) {
        for (unsigned k = 0; k < 4; k++) four[k] += offset;
        unsigned* to = out + start + place(0) + row * ROW;
        if (len == TILE) {
            *reinterpret_cast<Four*>(to) = four;
            return;
        }
        for (unsigned k = 0; k < 4; k++) {
            if (place(row) + k < len) to[k] = four[k];
        }
    }
};
