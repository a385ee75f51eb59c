// A halo has corners as well as sides, and nothing loaded those. Also, a thread beyond the
// picture's edge has no pixel to make, but its cell is the neighbour of one that has. It must load
// its share before it leaves.

constexpr int TILE = 16;

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void halo_cells(int* out, const int* in, int nx, int ny) {
    __shared__ int tile[TILE + 2][TILE + 2];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
    auto pixel = [&](int x, int y) { return in[clamp(y, ny) * nx + clamp(x, nx)]; };

    // The step that takes a thread on the block's rim into the halo.
    int dx = (tx == TILE - 1) - (tx == 0), dy = (ty == TILE - 1) - (ty == 0);
    tile[ty + 1][tx + 1] = pixel(x, y);
    if (dx) tile[ty + 1][tx + 1 + dx] = pixel(x + dx, y);
    if (dy) tile[ty + 1 + dy][tx + 1] = pixel(x, y + dy);
    if (dx && dy) tile[ty + 1 + dy][tx + 1 + dx] = pixel(x + dx, y + dy);
    __syncthreads();

    if (x >= nx || y >= ny) return;
    int sum = 0;
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) sum += tile[ty + j][tx + i];
    }
    out[y * nx + x] = sum;
}
