// Makes a picture of half the width and height, rounded up. Pixel (x, y) of `out` is the sum of the
// 5 x 5 pixels around (2x, 2y) in `in`, which has ny rows of nx pixels and clamped edges.
// There is a thread for each pixel of `out`, in blocks of WIDE x TALL.
//
// Bring the kernel under the budget of sectors loaded.

constexpr int WIDE = 32, TALL = 8;

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void shrink(int* out, const int* in, int nx, int ny) {
    int x = blockIdx.x * WIDE + threadIdx.x, y = blockIdx.y * TALL + threadIdx.y;
    int out_nx = (nx + 1) / 2, out_ny = (ny + 1) / 2;
    // TODO: load what the block needs only once. How large is that part of `in`?
    if (x >= out_nx || y >= out_ny) return;
    int sum = 0;
    for (int j = -2; j <= 2; j++) {
        for (int i = -2; i <= 2; i++) sum += in[clamp(2 * y + j, ny) * nx + clamp(2 * x + i, nx)];
    }
    out[y * out_nx + x] = sum;
}
