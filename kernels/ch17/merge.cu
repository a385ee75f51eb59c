// Three kernels that merge the sorted arrays `a` and `b`, of fewer than 2^31 keys in all, into
// `out`. Of two equal keys, the one from `a` goes first. Launch blocks of BLOCK threads.
#include "grid.cuh"

constexpr unsigned BLOCK = 256;
constexpr unsigned RUN = 15;  // The keys that one thread merges. It is odd, to spread the banks.
constexpr unsigned TILE = BLOCK * RUN;

// Two sorted arrays, in either global or shared memory.
struct Inputs {
    const unsigned* a;
    unsigned a_len;
    const unsigned* b;
    unsigned b_len;

    // With i keys of `a` and j of `b` gone, does the next one come from `a`?
    __device__ bool takes_a(unsigned i, unsigned j) const {
        return j == b_len || (i < a_len && a[i] <= b[j]);
    }

    // How many of the first k keys of the output come from `a`.
    __device__ unsigned co_rank(unsigned k) const {
        unsigned low = k > b_len ? k - b_len : 0, high = min(k, a_len);
        while (low < high) {
            unsigned i = (low + high) / 2, j = k - i;
            if (a[i] <= b[j - 1]) low = i + 1;  // a[i] goes before a key that is already out.
            else high = i;
        }
        return low;
    }

    // Writes out[k] and the keys after it, up to RUN in all, as a loop on the host would.
    __device__ void merge_run(unsigned k, unsigned* out) const {
        unsigned end = min(k + RUN, a_len + b_len);
        if (k >= end) return;
        unsigned i = co_rank(k), j = k - i;
        for (; k < end; k++) out[k] = takes_a(i, j) ? a[i++] : b[j++];
    }
};

// Launch a thread for each key of the output.
extern "C" __global__ void merge_keys(const unsigned* a, unsigned a_len, const unsigned* b,
                                      unsigned b_len, unsigned* out) {
    Inputs inputs = {a, a_len, b, b_len};
    unsigned k = global_x();
    if (k >= a_len + b_len) return;
    unsigned i = inputs.co_rank(k), j = k - i;
    out[k] = inputs.takes_a(i, j) ? a[i] : b[j];
}

// One search serves a run of keys. Launch a block for each tile of the output.
extern "C" __global__ void merge_runs(const unsigned* a, unsigned a_len, const unsigned* b,
                                      unsigned b_len, unsigned* out) {
    Inputs inputs = {a, a_len, b, b_len};
    inputs.merge_run(global_x() * RUN, out);
}

// The same, but a block first brings the keys of its tile to shared memory.
extern "C" __global__ void merge_tiles(const unsigned* a, unsigned a_len, const unsigned* b,
                                       unsigned b_len, unsigned* out) {
    __shared__ unsigned cuts[2], pieces[TILE], merged[TILE];
    Inputs inputs = {a, a_len, b, b_len};
    unsigned t = threadIdx.x, start = blockIdx.x * TILE, len = min(TILE, a_len + b_len - start);
    if (t < 2) cuts[t] = inputs.co_rank(start + t * len);
    __syncthreads();  // Both ends of the tile have been found.

    unsigned i = cuts[0], j = start - i, from_a = cuts[1] - i;
    for (unsigned k = t; k < len; k += BLOCK) pieces[k] = k < from_a ? a[i + k] : b[j + k - from_a];
    __syncthreads();  // Both pieces are whole before any thread searches them.

    Inputs tile = {pieces, from_a, pieces + from_a, len - from_a};
    tile.merge_run(t * RUN, merged);
    __syncthreads();  // Every run is merged before other threads store it.

    for (unsigned k = t; k < len; k += BLOCK) out[start + k] = merged[k];
}
