// The centres of n neighbouring pixels of `out` span 2n - 1 pixels of `in`, and the halo adds two
// on each side. The tile has about five times as many cells as the block has threads.

constexpr int WIDE = 32, TALL = 8;

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void shrink(int* out, const int* in, int nx, int ny) {
    int x = blockIdx.x * WIDE + threadIdx.x, y = blockIdx.y * TALL + threadIdx.y;
    int out_nx = (nx + 1) / 2, out_ny = (ny + 1) / 2;
    constexpr int COLUMNS = 2 * WIDE + 3, ROWS = 2 * TALL + 3;
    __shared__ int tile[ROWS][COLUMNS];
    int left = 2 * blockIdx.x * WIDE - 2, top = 2 * blockIdx.y * TALL - 2;
    for (int cell = threadIdx.y * WIDE + threadIdx.x; cell < ROWS * COLUMNS; cell += WIDE * TALL) {
        int row = cell / COLUMNS, column = cell % COLUMNS;
        tile[row][column] = in[clamp(top + row, ny) * nx + clamp(left + column, nx)];
    }
    __syncthreads();  // The tile is whole before any thread reads it.

    if (x >= out_nx || y >= out_ny) return;
    int sum = 0;
    for (int j = 0; j < 5; j++) {
        for (int i = 0; i < 5; i++) sum += tile[2 * threadIdx.y + j][2 * threadIdx.x + i];
    }
    out[y * out_nx + x] = sum;
}
