// The first pass leaves its result in shared memory. The second pass reaches RADIUS rows above and
// below the tile, so the block makes those too, although its neighbours make them as well.

constexpr int TILE = 32, RADIUS = 4, SIDE = 2 * RADIUS + 1;

__constant__ float ACROSS[SIDE] = {1, 2, 4, 7, 9, 6, 3, -1, -2};
__constant__ float DOWN[SIDE] = {-1, 1, 3, 5, 8, 7, 4, 2, 1};

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void one_trip(float* out, const float* in, int nx, int ny) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    __shared__ float half_done[TILE + 2 * RADIUS][TILE];
    int top = blockIdx.y * TILE - RADIUS;
    for (int r = threadIdx.y; r < TILE + 2 * RADIUS; r += TILE) {
        const float* row = in + clamp(top + r, ny) * nx;
        float sum = 0;
        for (int i = 0; i < SIDE; i++) sum += ACROSS[i] * row[clamp(x + i - RADIUS, nx)];
        half_done[r][threadIdx.x] = sum;
    }
    __syncthreads();  // The first pass has ended before the second reads other warps' rows.

    if (x >= nx || y >= ny) return;
    float sum = 0;
    for (int j = 0; j < SIDE; j++) sum += DOWN[j] * half_done[threadIdx.y + j][threadIdx.x];
    out[y * nx + x] = sum;
}
