// The thread's eight windows lie in twelve rows. All that a window needs of a row is the largest of
// its five pixels, so twelve registers hold everything, and there are 60 loads in place of 200.

constexpr int RUN = 8;

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void brightest(int* out, const int* in, int nx, int ny) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int top = (blockIdx.y * blockDim.y + threadIdx.y) * RUN;
    if (x >= nx) return;
    int of_row[RUN + 4];
#pragma unroll
    for (int r = 0; r < RUN + 4; r++) {
        const int* row = in + clamp(top + r - 2, ny) * nx;
        of_row[r] = row[clamp(x - 2, nx)];
        for (int i = -1; i <= 2; i++) of_row[r] = max(of_row[r], row[clamp(x + i, nx)]);
    }
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        int most = of_row[k];
        for (int j = 1; j < 5; j++) most = max(most, of_row[k + j]);
        if (top + k < ny) out[(top + k) * nx + x] = most;
    }
}
