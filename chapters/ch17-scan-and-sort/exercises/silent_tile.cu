// A chained scan, cut down to tiles of one element and blocks of one thread. `out` gets the running
// sums of `in`, which wrap round at 2^32. `tickets` and the board, which has a word for each block,
// start as zeros.
//
// It passed every test on random numbers. On real data it hung.
#include <cuda/atomic>

using Word = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;

extern "C" __global__ void silent_tile(unsigned* out, const unsigned* in, unsigned* tickets,
                                       unsigned long long* board) {
    unsigned tile = atomicAdd(tickets, 1);
    unsigned long long news = 0;
    // TODO: can the tile before have posted, and this loop still go on?
    while (tile > 0 && news == 0) news = Word(board[tile - 1]).load(cuda::memory_order_relaxed);
    unsigned sum = unsigned(news) + in[tile];
    Word(board[tile]).store(sum, cuda::memory_order_relaxed);
    out[tile] = sum;
}
