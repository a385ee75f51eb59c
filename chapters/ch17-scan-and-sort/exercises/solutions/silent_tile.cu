// A running sum of 0 looked like no news, so the next tile waited for ever. A sum can be any of the 2^32
// values, and so none is left to mean "not yet". The signal needs a bit of its own, in the same word.
#include <cuda/atomic>

using Word = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;

extern "C" __global__ void silent_tile(unsigned* out, const unsigned* in, unsigned* tickets,
                                       unsigned long long* board) {
    unsigned tile = atomicAdd(tickets, 1);
    unsigned long long news = 0;
    while (tile > 0 && news == 0) news = Word(board[tile - 1]).load(cuda::memory_order_relaxed);
    unsigned sum = unsigned(news) + in[tile];
    Word(board[tile]).store(1ull << 32 | sum, cuda::memory_order_relaxed);
    out[tile] = sum;
}
