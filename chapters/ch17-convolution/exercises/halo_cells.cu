// Each pixel of `out` is the sum of the 3 x 3 pixels around it in `in`, with clamped edges. Both
// have ny rows of nx pixels. Each block of TILE x TILE threads loads a tile and its halo, once.
//
// Most pixels come out right, but a few in every tile do not.

constexpr int TILE = 16;

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void halo_cells(int* out, const int* in, int nx, int ny) {
    __shared__ int tile[TILE + 2][TILE + 2];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
    auto pixel = [&](int x, int y) { return in[clamp(y, ny) * nx + clamp(x, nx)]; };

    // TODO: find the two bugs.
    if (x >= nx || y >= ny) return;
    tile[ty + 1][tx + 1] = pixel(x, y);
    if (tx == 0) tile[ty + 1][0] = pixel(x - 1, y);
    if (ty == 0) tile[0][tx + 1] = pixel(x, y - 1);
    if (tx == TILE - 1) tile[ty + 1][TILE + 1] = pixel(x + 1, y);
    if (ty == TILE - 1) tile[TILE + 1][tx + 1] = pixel(x, y + 1);
    __syncthreads();

    int sum = 0;
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) sum += tile[ty + j][tx + i];
    }
    out[y * nx + x] = sum;
}
