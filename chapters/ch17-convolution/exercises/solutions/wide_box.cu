// When the window moves down a row, one pixel enters it and one leaves. Integers make that exact.
// With floats, each rounding would stay in the sum for the rest of the column.

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void wide_box(int* out, const int* in, int nx, int ny, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= nx) return;
    int sum = 0;
    for (int j = -radius; j <= radius; j++) sum += in[clamp(j, ny) * nx + x];
    for (int y = 0; y < ny; y++) {
        out[y * nx + x] = sum;
        sum += in[clamp(y + radius + 1, ny) * nx + x] - in[clamp(y - radius, ny) * nx + x];
    }
}
