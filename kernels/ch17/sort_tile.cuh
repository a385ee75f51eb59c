// A block's part of one pass of a radix sort: it counts the digits of a tile of keys, and gives each
// key a place, so that keys with the same digit stay in order.
#pragma once
#include "sort_key.cuh"
#include "warp_scan.cuh"

constexpr unsigned DIGIT_BITS = 8;
constexpr unsigned DIGITS = 1 << DIGIT_BITS;
constexpr unsigned PASSES = 32 / DIGIT_BITS;

constexpr unsigned BLOCK = DIGITS;  // Thread d keeps the accounts of digit d.
constexpr unsigned WARPS = BLOCK / WARP_SIZE;
constexpr unsigned ROWS = 32;  // Each warp takes this many rows of 32 keys, one after another.
constexpr unsigned TILE = BLOCK * ROWS;

// Byte number `pass` of the key, in one instruction. Each 4 asks for a byte of the 0.
__device__ inline unsigned digit_of(unsigned key, unsigned pass) {
    return __byte_perm(key, 0, 0x4440 + pass);
}

// A mask of the lanes whose digit agrees with this lane's in the one bit that `bit` has set.
// In C++ it is `digit & bit ? ones : ~ones`, from which the compiler makes twice the instructions.
__device__ inline unsigned lanes_that_agree(unsigned digit, unsigned bit) {
    unsigned lanes;
    asm volatile("{\n.reg .pred is_one;\n"
                 "setp.ne.u32 is_one, %1, 0;\n"
                 "vote.sync.ballot.b32 %0, is_one, 0xffffffff;\n"
                 "@!is_one not.b32 %0, %0;\n}"
                 : "=r"(lanes) : "r"(digit & bit));
    return lanes;
}

// A mask of the lanes that have this lane's digit.
__device__ inline unsigned lanes_with(unsigned digit) {
    unsigned same = ALL_LANES;
#pragma unroll
    for (unsigned bit = 0; bit < DIGIT_BITS; bit++) same &= lanes_that_agree(digit, 1 << bit);
    return same;
}

// Every thread of the block calls this once, and gets the sum of the earlier threads' values.
__device__ inline unsigned sum_before(unsigned value) {
    __shared__ unsigned of_warp[WARPS];
    unsigned so_far = warp_scan(value);
    if (lane_index() == WARP_SIZE - 1) of_warp[warp_index()] = so_far;
    __syncthreads();  // Every warp's sum is there before any is read.
    return so_far - value + warp_sum(lane_index() < warp_index() ? of_warp[lane_index()] : 0);
}

// What a block shares. For each warp and digit, `next` is first a count, and then the place of the
// warp's next key with that digit.
struct Accounts {
    unsigned next[WARPS][DIGITS];
    unsigned pass;
};

// Every thread of the block calls each method, in this order.
struct Tile {
    Accounts& accounts;
    unsigned keys[ROWS];  // This thread's key in each of its warp's rows.
    unsigned first;       // The index of keys[0] in the array.
    unsigned len;         // The keys in the tile.

    // Loads the tile with this number. A short one is filled up with the highest key, which a stable
    // sort leaves at the end.
    __device__ Tile(Accounts& accounts, const float* in, unsigned n, unsigned number)
        : accounts(accounts),
          first(number * TILE + warp_index() * ROWS * WARP_SIZE + lane_index()),
          len(min(TILE, n - number * TILE)) {
        const float* mine = in + first;
        if (len == TILE) {
            for (unsigned row = 0; row < ROWS; row++) keys[row] = to_key(mine[row * WARP_SIZE]);
        } else {
#pragma unroll
            for (unsigned row = 0; row < ROWS; row++) {
                keys[row] = first + row * WARP_SIZE < n ? to_key(mine[row * WARP_SIZE]) : ~0u;
            }
        }
    }

    // Thread d gets the number of keys whose digit in this pass is d.
    __device__ unsigned count(unsigned pass) {
        unsigned* own = accounts.next[warp_index()];
        for (unsigned digit = lane_index(); digit < DIGITS; digit += WARP_SIZE) own[digit] = 0;
        __syncwarp();  // The warp's counters are clear before it counts.
#pragma unroll
        for (unsigned key : keys) atomicAdd(&own[digit_of(key, pass)], 1);
        // From here on the pass is read from memory. Otherwise the compiler would keep all the digits
        // that it has just worked out, and run out of registers.
        if (threadIdx.x == 0) accounts.pass = pass;
        __syncthreads();  // Every warp has counted before the counts are added up.

        unsigned count = 0;
        for (unsigned warp = 0; warp < WARPS; warp++) count += accounts.next[warp][threadIdx.x];
        return count;
    }

    // Thread d gives the place of the tile's first key with digit d. Each warp's keys with that digit
    // follow those of the warp before.
    __device__ void start_at(unsigned place) {
        for (unsigned warp = 0; warp < WARPS; warp++) {
            unsigned count = accounts.next[warp][threadIdx.x];
            accounts.next[warp][threadIdx.x] = place;
            place += count;
        }
        __syncthreads();  // Every digit has its places before any is taken.
    }

    // The place of this thread's key in a row. The rows must be taken in order.
    __device__ unsigned take_place(unsigned key, unsigned pass) {
        unsigned digit = digit_of(key, pass), same = lanes_with(digit);
        unsigned ahead = __popc(same & earlier_lanes()), start = 0;
        if (ahead == 0) start = atomicAdd(&accounts.next[warp_index()][digit], __popc(same));
        __syncwarp();  // This row has its places before the next one asks.
        return __shfl_sync(ALL_LANES, start, __ffs(same) - 1) + ahead;
    }

    // Puts every key at its place in `sorted`.
    __device__ void sort_into(unsigned* sorted) {
        unsigned pass = accounts.pass;
#pragma unroll
        for (unsigned key : keys) sorted[take_place(key, pass)] = key;
    }

    // Stores the sorted tile, with each key moved on by the shift of its digit.
    __device__ void store(const unsigned* sorted, const unsigned* shifts, float* out) {
        unsigned pass = accounts.pass;
#pragma unroll 8
        for (unsigned place = threadIdx.x; place < len; place += BLOCK) {
            unsigned key = sorted[place];
            out[place + shifts[digit_of(key, pass)]] = to_float(key);
        }
    }
};
