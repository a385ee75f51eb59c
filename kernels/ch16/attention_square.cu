// Attention as it is defined: three kernels, which hand on a square of `length` × `length` floats for
// each head. In all three, blockIdx.z is the head.
#include "attention.cuh"
#include "reduce.cuh"

constexpr unsigned TILE = 32;

// Each query's score for each key. Launch TILE × TILE threads for each such tile of the square.
extern "C" __global__ void score(const bf16* q, const bf16* k, float* square, unsigned length) {
    __shared__ float queries[TILE][WIDTH], keys[TILE][WIDTH + 1];
    size_t head = size_t(blockIdx.z) * length;
    unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE, x = threadIdx.x, y = threadIdx.y;

    for (unsigned column = x; column < WIDTH; column += TILE) {
        if (top + y < length) queries[y][column] = q[(head + top + y) * WIDTH + column];
        if (left + y < length) keys[y][column] = k[(head + left + y) * WIDTH + column];
    }
    __syncthreads();  // The rows are whole before any thread reads what another stored.

    unsigned query = top + y, key = left + x;
    if (query >= length || key >= length) return;
    float dot = 0;
    for (unsigned column = 0; column < WIDTH; column++) dot += queries[y][column] * keys[x][column];
    square[(head + query) * length + key] = key <= query ? dot * SCALE : -INFINITY;
}

// The softmax of each row, in place. Launch a warp for each query.
extern "C" __global__ void weigh(float* square, unsigned length) {
    unsigned query = blockIdx.x * (blockDim.x / WARP_SIZE) + warp_index();
    if (query >= length) return;
    float* row = square + (size_t(blockIdx.z) * length + query) * length;

    float maximum = -INFINITY, total = 0;
    for (unsigned key = lane_index(); key < length; key += WARP_SIZE) {
        maximum = fmaxf(maximum, row[key]);
    }
    maximum = warp_reduce(maximum, Max<float>());
    for (unsigned key = lane_index(); key < length; key += WARP_SIZE) {
        total += expf(row[key] - maximum);
    }
    total = warp_reduce(total, Sum<float>());
    for (unsigned key = lane_index(); key < length; key += WARP_SIZE) {
        row[key] = expf(row[key] - maximum) / total;
    }
}

// The weighted sums of the values. Launch a block of WIDTH threads for each query.
extern "C" __global__ void blend(const float* square, const bf16* v, float* out, unsigned length) {
    size_t head = size_t(blockIdx.z) * length;
    unsigned query = blockIdx.x, column = threadIdx.x;
    const float* weights = square + (head + query) * length;

    float sum = 0;
    for (unsigned key = 0; key < length; key++) {
        sum += weights[key] * float(v[(head + key) * WIDTH + column]);
    }
    out[(head + query) * WIDTH + column] = sum;
}
