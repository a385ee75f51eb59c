// Three ways to make one pass of a radix sort whose digits are bytes, for fewer than 2^30 floats.
// Launch a block of BLOCK threads for each tile, unless a kernel says otherwise.
#include <cuda/atomic>

#include "grid.cuh"
#include "quad.cuh"
#include "sort_tile.cuh"

// The compiler must leave registers for this many blocks on a multiprocessor.
constexpr unsigned RESIDENT_BLOCKS = 4;

// The table of counts has a row for each digit, and a column for each tile. This is the entry of
// this thread's digit in this block's tile.
__device__ unsigned entry() { return threadIdx.x * gridDim.x + blockIdx.x; }

extern "C" __global__ void count_tiles(const float* in, unsigned n, unsigned pass,
                                       unsigned* counts) {
    __shared__ Accounts accounts;
    Tile tile(accounts, in, n, blockIdx.x);
    counts[entry()] = tile.count(pass);
}

// `ends` is the inclusive scan of the table.
extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    scatter_directly(const float* in, unsigned n, unsigned pass, const unsigned* ends, float* out) {
    __shared__ Accounts accounts;
    Tile tile(accounts, in, n, blockIdx.x);
    unsigned count = tile.count(pass);
    tile.start_at(ends[entry()] - count);
#pragma unroll
    for (unsigned key : tile.keys) {
        unsigned place = tile.take_place(key, accounts.pass);
        if (place < n) out[place] = to_float(key);
    }
}

// The same, but the tile is first sorted in shared memory.
extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    scatter_staged(const float* in, unsigned n, unsigned pass, const unsigned* ends, float* out) {
    __shared__ Accounts accounts;
    __shared__ unsigned sorted[TILE], shifts[DIGITS];
    Tile tile(accounts, in, n, blockIdx.x);
    unsigned count = tile.count(pass);

    unsigned in_tile = sum_before(count);
    tile.start_at(in_tile);
    tile.sort_into(sorted);
    shifts[threadIdx.x] = ends[entry()] - count - in_tile;
    __syncthreads();  // The tile is sorted, and every digit has its shift.
    tile.store(sorted, shifts, out);
}

// Adds the whole array's histogram for each pass to `totals`, which must start as zeros. It suits any
// grid, and `in` must be aligned as a Quad is.
extern "C" __global__ void count_digits(const float* in, unsigned n, unsigned* totals) {
    __shared__ unsigned own[PASSES][DIGITS];
    for (unsigned pass = 0; pass < PASSES; pass++) own[pass][threadIdx.x] = 0;
    __syncthreads();  // The counters are clear before any thread counts.

    auto count = [&](float value) {
        for (unsigned pass = 0; pass < PASSES; pass++) {
            atomicAdd(&own[pass][digit_of(to_key(value), pass)], 1);
        }
    };
    for (size_t i : grid_stride_x(n / QUAD)) {
        Quad quad = reinterpret_cast<const Quad*>(in)[i];
        for (float value : quad.elements) count(value);
    }
    if (global_x() < n % QUAD) count(in[n - 1 - global_x()]);
    __syncthreads();  // Every thread has counted before the counters are read.

    for (unsigned pass = 0; pass < PASSES; pass++) {
        atomicAdd(&totals[pass * DIGITS + threadIdx.x], own[pass][threadIdx.x]);
    }
}

// Replaces each total by the place where its digit starts. Launch a block for each pass.
extern "C" __global__ void scan_digits(unsigned* totals) {
    totals[global_x()] = sum_before(totals[global_x()]);
}

// One digit's column of a board that has a row for each tile. A word holds both a count and what it
// covers, and zero means no news yet.
struct Column {
    static constexpr unsigned THIS_TILE = 1u << 30;   // The count is the tile's own.
    static constexpr unsigned ALL_SO_FAR = 1u << 31;  // It is the place after the tile's last key.
    static constexpr unsigned COUNT = THIS_TILE - 1;  // The bits below those flags.
    using Word = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

    unsigned* top;

    __device__ void post(int tile, unsigned news) {
        Word(top[tile * DIGITS]).store(news, cuda::memory_order_relaxed);
    }

    // The place of this tile's first key with the digit. That of the whole array is `start`.
    __device__ unsigned look_back(int tile, unsigned start) {
        unsigned before = 0;
        for (int other = tile - 1; other >= 0; other--) {
            unsigned news;
            do news = Word(top[other * DIGITS]).load(cuda::memory_order_relaxed);
            while (news == 0);
            before += news & COUNT;
            if (news & ALL_SO_FAR) return before;
        }
        return start + before;
    }
};

// A whole pass in one launch. `starts` comes from `scan_digits`. `board` must start as zeros, and have
// a row of DIGITS words for the tickets and one for each tile.
extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    sweep(const float* in, unsigned n, unsigned pass, const unsigned* starts, unsigned* board,
          float* out) {
    __shared__ Accounts accounts;
    __shared__ unsigned sorted[TILE], shifts[DIGITS], ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(board, 1);
    __syncthreads();  // The ticket is there before any thread reads it.
    unsigned number = ticket, digit = threadIdx.x;
    Column column = {board + DIGITS + digit};

    Tile tile(accounts, in, n, number);
    unsigned count = tile.count(pass);
    column.post(number, Column::THIS_TILE | count);

    unsigned in_tile = sum_before(count);
    tile.start_at(in_tile);
    tile.sort_into(sorted);

    unsigned in_array = column.look_back(number, starts[pass * DIGITS + digit]);
    column.post(number, Column::ALL_SO_FAR | (in_array + count));
    shifts[digit] = in_array - in_tile;
    __syncthreads();  // The tile is sorted, and every digit has its shift.
    tile.store(sorted, shifts, out);
}
