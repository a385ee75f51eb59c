// Attention in one kernel, with no square. A warp has one query, and meets the keys a tile at a time.
// Launch QUERIES warps for each QUERIES rows of the output, with blockIdx.z as the head.
#include "attention.cuh"
#include "reduce.cuh"

constexpr unsigned QUERIES = 16;
constexpr unsigned KEYS = WARP_SIZE;             // In a tile. Each lane scores one of them.
constexpr unsigned COLUMNS = WIDTH / WARP_SIZE;  // Of the output, for each lane.

// The block copies ROWS rows of a head's matrix, from row `top`. Rows past its end become zeros.
template <unsigned ROWS, unsigned PITCH>
__device__ void load_rows(float (&tile)[ROWS][PITCH], const bf16* matrix, size_t top, unsigned length) {
    for (unsigned i = threadIdx.x; i < ROWS * WIDTH; i += QUERIES * WARP_SIZE) {
        unsigned row = i / WIDTH, column = i % WIDTH;
        tile[row][column] = top + row < length ? float(matrix[(top + row) * WIDTH + column]) : 0;
    }
}

// The block attends to the tiles that start before key `end`.
__device__ inline void attend(const bf16* q, const bf16* k, const bf16* v, float* out,
                              unsigned length, unsigned end) {
    __shared__ float queries[QUERIES][WIDTH], keys[KEYS][WIDTH + 1], values[KEYS][WIDTH];
    size_t head = size_t(blockIdx.z) * length * WIDTH;
    unsigned lane = lane_index(), warp = warp_index(), query = blockIdx.x * QUERIES + warp;
    load_rows(queries, q + head, blockIdx.x * QUERIES, length);

    float maximum = -INFINITY, total = 0, sums[COLUMNS] = {};
    for (unsigned first = 0; first < end; first += KEYS) {
        load_rows(keys, k + head, first, length);
        load_rows(values, v + head, first, length);
        __syncthreads();  // The tiles are whole before any warp reads them.

        float dot = 0;
        for (unsigned c = 0; c < WIDTH; c++) dot += queries[warp][c] * keys[lane][c];
        float score = first + lane <= query ? dot * SCALE : -INFINITY;

        float greatest = fmaxf(maximum, warp_reduce(score, Max<float>()));
        float correction = expf(maximum - greatest), weight = expf(score - greatest);
        maximum = greatest;
        total = total * correction + warp_reduce(weight, Sum<float>());

        for (unsigned c = 0; c < COLUMNS; c++) sums[c] *= correction;
        for (unsigned key = 0; key < KEYS; key++) {
            float its_weight = __shfl_sync(ALL_LANES, weight, key);
            for (unsigned c = 0; c < COLUMNS; c++) {
                sums[c] += its_weight * values[key][c * WARP_SIZE + lane];
            }
        }
        __syncthreads();  // All warps are done with the tiles before they are overwritten.
    }
    if (query >= length) return;
    for (unsigned c = 0; c < COLUMNS; c++) {
        out[head + size_t(query) * WIDTH + c * WARP_SIZE + lane] = sums[c] / total;
    }
}

// Every block goes through all the keys.
extern "C" __global__ void attention_tiled(const bf16* q, const bf16* k, const bf16* v, float* out,
                                           unsigned length) {
    attend(q, k, v, out, length, length);
}

// A block stops after its own last query, since the mask would hide all later keys.
extern "C" __global__ void attention_causal(const bf16* q, const bf16* k, const bf16* v, float* out,
                                            unsigned length) {
    attend(q, k, v, out, length, (blockIdx.x + 1) * QUERIES);
}
