// A filter of 7 x 7 weights with clamped edges, from the obvious kernel to a tuned one.
// `in` and `out` have `height` rows of `width` pixels, and fewer than 2^31 pixels in all.
#include "quad.cuh"

constexpr int RADIUS = 3;             // How far the filter reaches to each side.
constexpr int SIDE = 2 * RADIUS + 1;  // The weights in each of its rows and columns.
constexpr int HALO = 2 * RADIUS;      // The rows or columns that it needs beyond those it makes.

// A block has WIDE x TALL threads. One row of them is a warp.
constexpr int WIDE = 32, TALL = 8;

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

// A thread for each pixel loads 49 pixels and 49 weights.
extern "C" __global__ void convolve_naive(const float* __restrict__ in, float* __restrict__ out,
                                          int width, int height,
                                          const float* __restrict__ weights) {
    int x = blockIdx.x * WIDE + threadIdx.x, y = blockIdx.y * TALL + threadIdx.y;
    if (x >= width || y >= height) return;

    float sum = 0;
#pragma unroll
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            float pixel = in[clamp(y + j - RADIUS, height) * width + clamp(x + i - RADIUS, width)];
            sum += weights[j * SIDE + i] * pixel;
        }
    }
    out[y * width + x] = sum;
}

__constant__ float WEIGHTS[SIDE][SIDE];

// The weights come from constant memory.
extern "C" __global__ void convolve_constant(const float* __restrict__ in, float* __restrict__ out,
                                             int width, int height) {
    int x = blockIdx.x * WIDE + threadIdx.x, y = blockIdx.y * TALL + threadIdx.y;
    if (x >= width || y >= height) return;

    float sum = 0;
#pragma unroll
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            float pixel = in[clamp(y + j - RADIUS, height) * width + clamp(x + i - RADIUS, width)];
            sum += WEIGHTS[j][i] * pixel;
        }
    }
    out[y * width + x] = sum;
}

// The pixels come from a shared tile, so each is clamped and loaded once for the block.
extern "C" __global__ void convolve_tiled(const float* __restrict__ in, float* __restrict__ out,
                                          int width, int height) {
    constexpr int COLUMNS = WIDE + HALO, ROWS = TALL + HALO;
    __shared__ float tile[ROWS][COLUMNS];
    int left = blockIdx.x * WIDE, top = blockIdx.y * TALL;

    for (int cell = threadIdx.y * WIDE + threadIdx.x; cell < ROWS * COLUMNS; cell += WIDE * TALL) {
        int row = cell / COLUMNS, column = cell % COLUMNS;
        int x = clamp(left + column - RADIUS, width), y = clamp(top + row - RADIUS, height);
        tile[row][column] = in[y * width + x];
    }
    __syncthreads();  // The tile is whole before any thread reads it.

    float sum = 0;
#pragma unroll
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            sum += WEIGHTS[j][i] * tile[threadIdx.y + j][threadIdx.x + i];
        }
    }
    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = sum;
}

// The rows of pixels that a thread makes in the last two kernels.
constexpr int RUN = 8;

// A thread makes RUN pixels of a column, and adds each value it loads to all sums that want it.
extern "C" __global__ void convolve_window(const float* __restrict__ in, float* __restrict__ out,
                                           int width, int height) {
    constexpr int COLUMNS = WIDE + HALO, ROWS = TALL * RUN + HALO;
    __shared__ float tile[ROWS][COLUMNS];
    int left = blockIdx.x * WIDE, top = blockIdx.y * TALL * RUN;

    for (int cell = threadIdx.y * WIDE + threadIdx.x; cell < ROWS * COLUMNS; cell += WIDE * TALL) {
        int row = cell / COLUMNS, column = cell % COLUMNS;
        int x = clamp(left + column - RADIUS, width), y = clamp(top + row - RADIUS, height);
        tile[row][column] = in[y * width + x];
    }
    __syncthreads();  // The tile is whole before any thread reads it.

    float sums[RUN] = {};
#pragma unroll
    for (int r = 0; r < RUN + HALO; r++) {
#pragma unroll
        for (int i = 0; i < SIDE; i++) {
            float pixel = tile[threadIdx.y * RUN + r][threadIdx.x + i];
            for (int k = 0; k < RUN; k++) {
                if (0 <= r - k && r - k < SIDE) sums[k] += WEIGHTS[r - k][i] * pixel;
            }
        }
    }
    int x = left + threadIdx.x, y = top + threadIdx.y * RUN;
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        if (x < width && y + k < height) out[(y + k) * width + x] = sums[k];
    }
}

// The last kernel's blocks have WIDE x SHORT threads.
constexpr int SHORT = 4;
static_assert(RADIUS == 3 && QUAD == 4, "a row of the window is 3 + 4 + 3 pixels of three quads");

// A thread makes RUN quads of a column, straight from global memory. `width` is a multiple of QUAD.
extern "C" __global__ void convolve_quads(const Quad* __restrict__ in, Quad* __restrict__ out,
                                          int width, int height) {
    int q = blockIdx.x * WIDE + threadIdx.x, top = (blockIdx.y * SHORT + threadIdx.y) * RUN;
    int quads = width / QUAD, last = quads - 1;
    if (q > last || top >= height) return;

    Quad sums[RUN] = {};
#pragma unroll
    for (int r = 0; r < RUN + HALO; r++) {
        const Quad* row = in + clamp(top + r - RADIUS, height) * quads;
        Quad a = row[max(q - 1, 0)], b = row[q], c = row[min(q + 1, last)];
        if (q == 0) a = {b[0], b[0], b[0], b[0]};
        if (q == last) c = {b[3], b[3], b[3], b[3]};
        float pixels[] = {a[1], a[2], a[3], b[0], b[1], b[2], b[3], c[0], c[1], c[2]};

#pragma unroll
        for (int k = 0; k < RUN; k++) {
            if (r - k < 0 || r - k >= SIDE) continue;
            for (int i = 0; i < SIDE; i++) {
                for (int e = 0; e < QUAD; e++) sums[k][e] += WEIGHTS[r - k][i] * pixels[e + i];
            }
        }
    }
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        if (top + k < height) out[(top + k) * quads + q] = sums[k];
    }
}
