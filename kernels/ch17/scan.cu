// Four ways to make the inclusive scan of `n` numbers, whose sums wrap round at 2^32.
// Launch a block of BLOCK threads for each tile, unless a kernel says otherwise.
#include <cuda/atomic>

#include "scan_tile.cuh"

// The compiler must leave registers for this many blocks on a multiprocessor, so that some can
// load while others wait.
constexpr unsigned RESIDENT_BLOCKS = 3;

// Scan, then add: `scan_tiles`, `scan_totals`, `add_offsets`.
extern "C" __global__ void scan_tiles(const unsigned* in, unsigned* out, size_t n,
                                      unsigned* totals) {
    Tile tile(in, n, blockIdx.x);
    tile.add_up();
    tile.scan_into(out, 0);
    if (threadIdx.x == 0) totals[blockIdx.x] = tile.total;
}

// Launch one block. It scans the totals in place.
extern "C" __global__ void scan_totals(unsigned* totals, size_t n) {
    unsigned offset = 0;
    for (size_t number = 0; number * TILE < n; number++) {
        Tile tile(totals, n, number);
        tile.add_up();
        tile.scan_into(totals, offset);
        offset += tile.total;
        __syncthreads();  // Every thread is done with `add_up` before the next call.
    }
}

extern "C" __global__ void add_offsets(unsigned* out, size_t n, const unsigned* totals) {
    Tile tile(out, n, blockIdx.x);
    unsigned offset = blockIdx.x == 0 ? 0 : totals[blockIdx.x - 1];
#pragma unroll
    for (unsigned row = 0; row < ROWS; row++) tile.store(out, row, tile.rows[row], offset);
}

// Sum, then scan: `sum_tiles`, `scan_totals`, `scan_from_offsets`.
extern "C" __global__ void sum_tiles(const unsigned* in, size_t n, unsigned* totals) {
    Tile tile(in, n, blockIdx.x);
    tile.add_up();
    if (threadIdx.x == 0) totals[blockIdx.x] = tile.total;
}

extern "C" __global__ void scan_from_offsets(const unsigned* in, unsigned* out, size_t n,
                                             const unsigned* totals) {
    Tile tile(in, n, blockIdx.x);
    tile.add_up();
    tile.scan_into(out, blockIdx.x == 0 ? 0 : totals[blockIdx.x - 1]);
}

// What a tile tells later ones: a sum in the lower half, and what it covers in the upper half.
// Zero means no news yet.
using News = unsigned long long;
constexpr News THIS_TILE = 1ull << 32;   // The sum is the tile's own.
constexpr News ALL_SO_FAR = 1ull << 33;  // It takes in every earlier tile too.

// A cache line for the tickets, and then one for each tile's news. It must start as zeros.
struct Board {
    static constexpr unsigned LINE = 128 / sizeof(News);
    using Word = cuda::atomic_ref<News, cuda::thread_scope_device>;

    News* words;

    // Every thread of the block calls this, and gets the number of the block's tile.
    __device__ int draw_ticket() {
        __shared__ int ticket;
        if (threadIdx.x == 0) ticket = atomicAdd(words, 1);
        __syncthreads();  // The ticket is there before any thread reads it.
        return ticket;
    }

    __device__ Word word(int tile) { return Word(words[(1 + tile) * LINE]); }
    __device__ void post(int tile, News news) { word(tile).store(news, cuda::memory_order_relaxed); }

    // Before the first tile, the sum so far is 0.
    __device__ News read(int tile) {
        return tile < 0 ? ALL_SO_FAR : word(tile).load(cuda::memory_order_relaxed);
    }
};

// One pass, in which each tile waits for the running total of the one before.
extern "C" __global__ void scan_chained(const unsigned* in, unsigned* out, size_t n, News* words) {
    __shared__ unsigned offset;
    Board board = {words};
    int number = board.draw_ticket();
    Tile tile(in, n, number);
    tile.add_up();
    if (threadIdx.x == 0) {
        News news;
        do news = board.read(number - 1);
        while (news == 0);
        offset = unsigned(news);
        board.post(number, ALL_SO_FAR | (offset + tile.total));
    }
    __syncthreads();  // The offset is there before any thread uses it.
    tile.scan_into(out, offset);
}

// One warp calls this with its tile's total, and gets the sum of all earlier tiles. It adds up
// their news, 32 tiles at a time, back to the nearest running total.
__device__ unsigned look_back(Board board, int tile, unsigned total) {
    if (lane_index() == 0) board.post(tile, THIS_TILE | total);

    unsigned before = 0, knowing = 0;
    for (int other = tile - 1 - lane_index(); knowing == 0; other -= WARP_SIZE) {
        News news = 0;
        while (__any_sync(ALL_LANES, news == 0)) {
            if (news == 0) news = board.read(other);
        }
        knowing = __ballot_sync(ALL_LANES, news >= ALL_SO_FAR);
        before += warp_sum((knowing & earlier_lanes()) ? 0 : unsigned(news));
    }
    if (lane_index() == 0) board.post(tile, ALL_SO_FAR | (before + total));
    return before;
}

// One pass, in which a tile waits only for earlier ones to add themselves up.
extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    scan_looking_back(const unsigned* in, unsigned* out, size_t n, News* words) {
    __shared__ unsigned offset;
    Board board = {words};
    int number = board.draw_ticket();
    Tile tile(in, n, number);
    tile.add_up();
    if (warp_index() == 0) {
        unsigned before = look_back(board, number, tile.total);
        if (lane_index() == 0) offset = before;
    }
    __syncthreads();  // The offset is there before any thread uses it.
    tile.scan_into(out, offset);
}
