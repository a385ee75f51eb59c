// Three kernels that count how often each of the 256 values occurs among `n` bytes. Each block
// counts in shared memory, and then adds its counts to `bins`, which must start as zeros.
// They suit any grid, of blocks that have at least BINS threads.
#include "grid.cuh"
#include "warp.cuh"

constexpr unsigned BINS = 256;

// As many bytes as one instruction can load.
struct alignas(16) Chunk {
    unsigned words[4];

    __device__ unsigned byte(unsigned k) const { return words[k / 4] >> 8 * (k % 4) & 0xff; }
};

extern "C" __global__ void histogram_bytes(const unsigned char* in, size_t n, unsigned* bins) {
    __shared__ unsigned own[BINS];
    unsigned t = threadIdx.x;
    if (t < BINS) own[t] = 0;
    __syncthreads();  // The counters are clear before any thread counts.

    for (size_t i : grid_stride_x(n)) atomicAdd(&own[in[i]], 1);
    __syncthreads();  // Every thread has counted before the counters are read.

    if (t < BINS) atomicAdd(&bins[t], own[t]);
}

// A thread loads a chunk at a time, so `in` must be aligned as a chunk is.
extern "C" __global__ void histogram_chunks(const unsigned char* in, size_t n, unsigned* bins) {
    __shared__ unsigned own[BINS];
    unsigned t = threadIdx.x;
    if (t < BINS) own[t] = 0;
    __syncthreads();  // The counters are clear before any thread counts.

    for (size_t i : grid_stride_x(n / sizeof(Chunk))) {
        Chunk chunk = reinterpret_cast<const Chunk*>(in)[i];
        for (unsigned k = 0; k < sizeof(Chunk); k++) atomicAdd(&own[chunk.byte(k)], 1);
    }
    // The last few bytes make no whole chunk.
    if (global_x() < n % sizeof(Chunk)) atomicAdd(&own[in[n - 1 - global_x()]], 1);
    __syncthreads();  // Every thread has counted before the counters are read.

    if (t < BINS) atomicAdd(&bins[t], own[t]);
}

// Each bin has a counter for each lane, so that a lane only ever uses its own bank.
extern "C" __global__ void histogram_columns(const unsigned char* in, size_t n, unsigned* bins) {
    __shared__ unsigned own[BINS][WARP_SIZE];
    unsigned t = threadIdx.x, lane = lane_index();
    for (unsigned i = t; i < BINS * WARP_SIZE; i += blockDim.x) own[i / WARP_SIZE][lane] = 0;
    __syncthreads();  // The counters are clear before any thread counts.

    for (size_t i : grid_stride_x(n / sizeof(Chunk))) {
        Chunk chunk = reinterpret_cast<const Chunk*>(in)[i];
        for (unsigned k = 0; k < sizeof(Chunk); k++) atomicAdd(&own[chunk.byte(k)][lane], 1);
    }
    // The last few bytes make no whole chunk.
    if (global_x() < n % sizeof(Chunk)) atomicAdd(&own[in[n - 1 - global_x()]][lane], 1);
    __syncthreads();  // Every thread has counted before the counters are read.

    if (t >= BINS) return;
    // Each lane starts along its row at another column, and so in another bank.
    unsigned count = 0;
    for (unsigned k = 0; k < WARP_SIZE; k++) count += own[t][(lane + k) % WARP_SIZE];
    atomicAdd(&bins[t], count);
}
