// Applies a separable filter of 9 x 9 to `in`, with clamped edges. Both pictures have ny rows of nx
// pixels. There is a thread for each pixel, in blocks of TILE x TILE, and no buffer to hold the
// result of a first pass.
//
// Bring the kernel under the budget of steps, which counts every access to global or shared memory.

constexpr int TILE = 32, RADIUS = 4, SIDE = 2 * RADIUS + 1;

__constant__ float ACROSS[SIDE] = {1, 2, 4, 7, 9, 6, 3, -1, -2};
__constant__ float DOWN[SIDE] = {-1, 1, 3, 5, 8, 7, 4, 2, 1};

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void one_trip(float* out, const float* in, int nx, int ny) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    // TODO: make two passes within the block, so that a pixel takes about 2 * SIDE products.
    if (x >= nx || y >= ny) return;
    float sum = 0;
    for (int j = 0; j < SIDE; j++) {
        const float* row = in + clamp(y + j - RADIUS, ny) * nx;
        for (int i = 0; i < SIDE; i++) sum += DOWN[j] * ACROSS[i] * row[clamp(x + i - RADIUS, nx)];
    }
    out[y * nx + x] = sum;
}
