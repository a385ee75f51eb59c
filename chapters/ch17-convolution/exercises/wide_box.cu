// One pass of a box filter. Each pixel of `out` is the sum of the pixels of `in` from `radius` rows
// above it to `radius` rows below, with clamped edges. Both have ny rows of nx pixels. There is a
// thread for each column. The radius may be anything from 0 to 1000.
//
// Bring the kernel under the budget of steps, which allows a few for each pixel whatever the
// radius.

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void wide_box(int* out, const int* in, int nx, int ny, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= nx) return;
    // TODO: do not start each sum afresh.
    for (int y = 0; y < ny; y++) {
        int sum = 0;
        for (int j = -radius; j <= radius; j++) sum += in[clamp(y + j, ny) * nx + x];
        out[y * nx + x] = sum;
    }
}
